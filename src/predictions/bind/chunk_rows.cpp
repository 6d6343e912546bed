#include "predictions/bind/chunk_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/missing.h"
#include "core/score_type.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

// The code of a label that --ignore-label names. ClassMatcher uses -1 and -2.
constexpr int32_t kIgnoredLabel = -3;

// The class of a missing prediction under --open-set, and of a reply that has failed.
constexpr std::string_view kNoAnswer = "(no answer)";

}  // namespace

BatchBuilder::ChunkRows::ChunkRows(BatchBuilder& builder, const Chunk& chunk,
                                   const ChunkScores& scores, const ChunkTags* tags,
                                   const ChunkTags* predicted_tags)
    : builder_(builder),
      roles_(builder.roles_),
      options_(builder.options_),
      batch_(builder.batch_),
      chunk_(chunk),
      scores_(scores),
      tags_(tags),
      predicted_tags_(predicted_tags),
      truth_(roles_.truth.TableIn(chunk), roles_.truth.LabelsIn(chunk, made_labels_),
             roles_.labels.labels_among_words) {
  if (builder.replies_) {
    failures_ = builder.replies_->Judge(chunk, made_predictions_);
    prediction_.emplace(chunk.table, made_predictions_, true);
  } else if (const auto& ref = roles_.prediction) {
    // In a log of decisions, the predictions have been renamed already.
    const std::optional<PredictionSchema>& like = options_.like;
    const bool is_logged = like && like->layout == Layout::kConfidence && like->saved_prediction;
    const Column& cells = ref->In(chunk, made_predictions_);
    prediction_.emplace(ref->TableIn(chunk),
                        is_logged ? cells : Renamed(cells, options_.renames, made_predictions_),
                        roles_.labels.predictions_among_words);
  }
  for (const auto& [ref, among_words] : roles_.by) {
    by_.emplace_back(ref.TableIn(chunk), ref.In(chunk, blank_slice_), among_words);
  }
  if (roles_.weight) weight_ = &roles_.weight->In(chunk, blank_weight_);
}

std::vector<size_t> BatchBuilder::ChunkRows::AddAll(size_t gathered) {
  std::vector<size_t> skipped;
  const bool copies_answers = prediction_ ? roles_.layout == Layout::kConfidence
                                          : roles_.score_form != ScoreForm::kTopEntry;
  const bool is_plain = copies_answers && !roles_.tags && weight_ == nullptr && by_.empty();
  for (size_t row = 0; row < chunk_.rows(); ++row) {
    if (is_plain && batch_.labels.size() == gathered + row) row = AddKnownRows(row);
    if (row == chunk_.rows()) break;
    const RowState state = StateOf(row);
    if (state == RowState::kComplete) {
      Add(row, gathered + row);
    } else if (state == RowState::kInvalid && options_.keeps_invalid) {
      AddInvalid(row);
    } else {
      skipped.push_back(row);
      if (options_.on_unlabelled && !roles_.tags && scores_.IsSound(row) && !HasFailed(row) &&
          KnownLabel(row) == ClassMatcher::kMissing) {
        const size_t width = roles_.score_count;
        options_.on_unlabelled(std::span(batch_.scores).subspan((gathered + row) * width, width));
      }
    }
  }
  return skipped;
}

size_t BatchBuilder::ChunkRows::AddKnownRows(size_t first) {
  const size_t rows = chunk_.rows();
  const bool needs_label = options_.truth == Truth::kRequired;
  size_t row = first;
  for (; row < rows && scores_.IsSound(row); ++row) {
    const int32_t label = truth_.cache.Known(row);
    if (label < 0 && (needs_label || label != ClassMatcher::kMissing)) break;
    if (prediction_) {
      const int32_t predicted = prediction_->cache.Known(row);
      if (predicted < 0) break;
      batch_.predictions.push_back(predicted);
    }
    batch_.labels.push_back(label);
  }
  const int64_t* const lines = chunk_.table.lines.data();
  batch_.lines.insert(batch_.lines.end(), lines + first, lines + row);
  return row;
}

auto BatchBuilder::ChunkRows::StateOf(size_t row) -> RowState {
  const int32_t label = roles_.tags ? 0 : KnownLabel(row);
  if (label == kIgnoredLabel || (tags_ != nullptr && tags_->IsIgnored(row))) {
    ++builder_.ignored_rows_;
    return RowState::kIgnored;
  }
  const bool is_unanswered =
      prediction_ && !HasFailed(row) && KnownPrediction(row) == ClassMatcher::kMissing;
  if (!scores_.IsSound(row) && !HasFailed(row)) {
    // Where there is no answer, there is no confidence in it either.
    const RowFault fault = scores_.FaultOf(row);
    const bool is_confidence = roles_.layout == Layout::kConfidence || roles_.turns_confidence;
    if (!(is_unanswered && options_.open_set && is_confidence && fault.is_missing_value))
      return Refuse(fault);
  }
  if (weight_ != nullptr && StateOfWeight(row) == RowState::kInvalid) return RowState::kInvalid;
  if (is_unanswered && !options_.open_set) {
    RowFault fault = NoNumberFault(prediction_->table, prediction_->column, row, "prediction");
    fault.remedy =
        "Count such rows as wrong answers with --open-set, or leave them out with --skip-invalid.";
    return Refuse(fault);
  }
  for (const ChunkTags* tags : {tags_, predicted_tags_}) {
    if (tags != nullptr && tags->IsMissing(row)) return Refuse(tags->MissingFault(row));
  }
  if (label == ClassMatcher::kMissing && options_.truth == Truth::kRequired)
    return Refuse(NoNumberFault(truth_.table, truth_.column, row, "label"));
  return RowState::kComplete;
}

auto BatchBuilder::ChunkRows::Refuse(const RowFault& fault) const -> RowState {
  if (fault.is_missing_value && (options_.skip_invalid || options_.keeps_invalid))
    return RowState::kInvalid;
  // Such a row may go to a person, but to leave it out of a measure could hide a misread column.
  if (fault.is_no_number && options_.skip_invalid && options_.keeps_invalid)
    return RowState::kInvalid;
  throw Error(fault.message, fault.remedy, fault.is_missing_value ? "skip-invalid" : fault.option);
}

auto BatchBuilder::ChunkRows::StateOfWeight(size_t row) const -> RowState {
  const double weight = weight_->numbers()[row];
  if (weight >= 0 && std::isfinite(weight)) return RowState::kComplete;
  const Table& table = roles_.weight->TableIn(chunk_);
  if (std::isnan(weight)) return Refuse(NoNumberFault(table, *weight_, row, "weight"));
  throw Error(fmt::format("{}: the weight {} is {}.", table.Place(*weight_, row), weight,
                          weight < 0 ? "negative" : "infinite"),
              "A weight is a finite number, 0 or more.");
}

int32_t& BatchBuilder::ChunkRows::KnownLabel(size_t row) {
  return truth_.cache.At(row, [&] {
    const std::string label = truth_.Label(row);
    if (IsIgnoredLabel(label, options_.ignore_labels)) return kIgnoredLabel;
    CheckSpelling(truth_, row);
    const int32_t index = builder_.classes_.Find(label);
    // Where labels may be blank, NA is blank too unless it is a known class.
    const bool is_blank = options_.truth != Truth::kRequired && IsMissing(label) &&
                          std::ranges::count(builder_.classes_.classes(), label) == 0;
    return is_blank ? ClassMatcher::kMissing : index;
  });
}

int32_t& BatchBuilder::ChunkRows::KnownPrediction(size_t row) {
  return prediction_->cache.At(row, [&] {
    return builder_.classes_.Find(builder_.classes_.AsLabel(prediction_->Label(row)));
  });
}

void BatchBuilder::ChunkRows::Add(size_t row, size_t gathered) {
  const size_t width = roles_.score_count;
  const std::span<double> scores(batch_.scores.data() + batch_.labels.size() * width, width);
  if (batch_.labels.size() != gathered)
    std::copy_n(batch_.scores.data() + gathered * width, width, scores.data());
  AddLabel(row, gathered);
  batch_.lines.push_back(chunk_.table.lines[row]);
  if (weight_ != nullptr) batch_.weights.push_back(weight_->numbers()[row]);
  for (ClassCells& by : by_) batch_.slices.push_back(SliceAt(by, row));
  if (prediction_ || roles_.score_form == ScoreForm::kTopEntry) AddPrediction(row, scores);
}

void BatchBuilder::ChunkRows::MarkLastRow(Failure failure) {
  batch_.failures.resize(batch_.labels.size());
  batch_.failures.back() = failure;
}

void BatchBuilder::ChunkRows::AddInvalid(size_t row) {
  const size_t width = roles_.score_count;
  const size_t place = batch_.labels.size();
  std::fill_n(batch_.scores.data() + place * width, width, 0.0);
  const size_t tags = builder_.tag_names_.size();
  if (tags_ != nullptr) std::fill_n(batch_.tags.data() + place * tags, tags, kUnknownTag);
  batch_.labels.push_back(roles_.tags ? 0 : ClassMatcher::kMissing);
  MarkLastRow(Failure::kInvalid);
  batch_.lines.push_back(chunk_.table.lines[row]);
  if (weight_ != nullptr) batch_.weights.push_back(0);
  for (ClassCells& by : by_) batch_.slices.push_back(SliceAt(by, row));
  if (prediction_ || roles_.score_form == ScoreForm::kTopEntry) batch_.predictions.push_back(-1);
}

void BatchBuilder::ChunkRows::AddLabel(size_t row, size_t gathered) {
  if (roles_.tags) {
    const size_t width = builder_.tag_names_.size();
    for (std::vector<uint8_t>* cells : {&batch_.tags, &batch_.predicted_tags}) {
      if (!cells->empty() && batch_.labels.size() != gathered)
        std::copy_n(cells->data() + gathered * width, width,
                    cells->data() + batch_.labels.size() * width);
    }
    batch_.labels.push_back(0);
    return;
  }
  int32_t& label = KnownLabel(row);
  if (label == ClassMatcher::kUnknown) label = NewClass(truth_.Label(row), truth_, row);
  batch_.labels.push_back(label);
}

int32_t BatchBuilder::ChunkRows::SliceAt(ClassCells& by, size_t row) {
  return by.cache.At(row, [&] {
    std::string name = by.Label(row);
    if (name.empty()) name = kBlankSlice;
    if (by_.size() > 1) name = roles_.by[&by - by_.data()].column.name() + '=' + name;
    const int32_t index = builder_.slices_.Add(name);
    if (builder_.slices_.size() > kMostClasses) FailTooManyClasses(by.table.Place(by.column, row));
    return index;
  });
}

int32_t BatchBuilder::ChunkRows::PredictionAt(size_t row, std::span<double> scores) {
  ClassMatcher& classes = builder_.classes_;
  if (!prediction_) {
    const std::string key(Renamed(scores_.TopKey(row), options_.renames));
    const std::string label =
        Normalised(roles_.labels.predictions_among_words ? key : CanonicalLabel(key));
    return NewClass(classes.AsLabel(label), truth_, row);
  }
  int32_t& known = KnownPrediction(row);
  if (known == ClassMatcher::kUnknown)
    known = NewClass(classes.AsLabel(prediction_->Label(row)), *prediction_, row);
  if (known != ClassMatcher::kMissing) return known;

  if (HasFailed(row)) {
    MarkLastRow(failures_[row]);
    builder_.replies_->Count(failures_[row], chunk_, row);
  } else {
    ++builder_.unanswered_rows_;
  }
  if (!scores.empty() && (std::isnan(scores[0]) || HasFailed(row))) {
    const bool is_probability = options_.score_kind == ScoreKind::kProbability;
    const double lowest = is_probability ? 0 : -std::numeric_limits<double>::infinity();
    scores[0] = roles_.turns_confidence ? (is_probability ? 0.5 : 0) : lowest;
  }
  // One score serves exactly two classes, so a missing answer is recorded as the wrong one of them.
  if (roles_.layout == Layout::kOneScore) return batch_.labels.back() == 0 ? 1 : 0;
  return classes.Add(kNoAnswer);
}

void BatchBuilder::ChunkRows::AddPrediction(size_t row, std::span<double> scores) {
  const int32_t predicted = PredictionAt(row, scores);
  batch_.predictions.push_back(predicted);
  if (roles_.layout == Layout::kScorePerClass) {
    const bool has_score = std::cmp_less(predicted, scores.size());
    if (!has_score || scores[predicted] < std::ranges::max(scores)) ++builder_.overruled_rows_;
  }
  if (roles_.layout != Layout::kOneScore) return;

  double& score = scores[0];
  const bool is_scored_class = predicted == roles_.labels.scored_class;
  const ScoreKind kind = options_.score_kind;
  if (roles_.turns_confidence && !is_scored_class) {
    score = kind == ScoreKind::kLogit ? -score : RoundTo(roles_.score_type, 1 - score);
  }
  const double even = kind == ScoreKind::kLogit ? 0 : 0.5;
  if (prediction_ && !roles_.replies && kind != ScoreKind::kRaw &&
      (is_scored_class ? score < even : score > even))
    ++builder_.overruled_rows_;
  if (!roles_.rests_on_cut || KnownPrediction(row) == ClassMatcher::kMissing) return;
  builder_.cut_.Add(score, is_scored_class);
  if (builder_.cut_.holds()) return;
  throw Error(
      fmt::format("{}: no cut on the score gives the prediction any more, as one did in the "
                  "first rows. So the score may be the prediction's confidence.",
                  chunk_.table.Place(row)),
      "If it is, name the prediction with --prediction and all classes with --classes. "
      "Or leave out --bounded, so that all rows decide.",
      "prediction");
}

}  // namespace neural::io
