#include "io/predictions/batch_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/score_type.h"
#include "core/text.h"
#include "io/bytes/input_limits.h"

namespace neural::io {
namespace {

constexpr int32_t kLabelMissing = -1;
constexpr int32_t kLabelUnknown = -2;

// A column that holds classes, with its answers so far.
struct ClassCells {
  ClassCells(const ColumnRef& ref, const Chunk& chunk)
      : table(ref.TableIn(chunk)), column(ColumnFor(ref, chunk, blank)), cache(column) {}
  ClassCells(const ClassCells&) = delete;
  ClassCells& operator=(const ClassCells&) = delete;

  const Table& table;
  Column blank;
  const Column& column;
  LabelCache cache;
};

}  // namespace

// Adds the rows of one chunk to the batch, whose scores are already gathered.
class BatchBuilder::ChunkRows {
 public:
  ChunkRows(BatchBuilder& builder, const Chunk& chunk, const ChunkScores& scores)
      : builder_(builder),
        roles_(builder.roles_),
        batch_(builder.batch_),
        chunk_(chunk),
        scores_(scores),
        truth_(roles_.truth.front(), chunk) {
    if (roles_.prediction) prediction_.emplace(*roles_.prediction, chunk);
    if (roles_.by) by_.emplace(*roles_.by, chunk);
    if (roles_.weight) weight_.emplace(*roles_.weight, chunk);
    if (roles_.truth.size() == 1) return;
    for (const ColumnRef& ref : roles_.truth)
      hot_columns_.push_back(&ColumnFor(ref, chunk, truth_.blank));
  }

  // `gathered` is where the row's scores stand in the batch, which is further on once rows are
  // skipped.
  void Add(size_t row, size_t gathered) {
    if (!IsComplete(row)) {
      ++batch_.skipped_rows;
      return;
    }
    const size_t width = roles_.score_count;
    double* scores = batch_.scores.data() + batch_.labels.size() * width;
    if (batch_.labels.size() != gathered)
      std::copy_n(batch_.scores.data() + gathered * width, width, scores);
    batch_.labels.push_back(roles_.one_hot_classes.empty() ? ClassAt(truth_, row) : HotClass(row));
    batch_.lines.push_back(chunk_.predictions.lines[row]);
    if (weight_) batch_.weights.push_back(weight_->column.numbers()[row]);
    if (by_) batch_.slices.push_back(SliceAt(row));
    if (prediction_ || roles_.score_form == ScoreForm::kTopEntry) AddPrediction(row, scores);
  }

 private:
  // False for a row to skip; throws for one that may not be. A skipped row must add no class.
  bool IsComplete(size_t row) {
    if (!scores_.IsSound(row)) return Refuse(scores_.FaultOf(row));
    if (weight_ && !HasWeight(row)) return false;
    if (prediction_ && !HasClass(*prediction_, row, "prediction")) return false;
    if (roles_.one_hot_classes.empty()) return HasClass(truth_, row, "label");
    return HasHotClass(row);
  }

  bool Refuse(const RowFault& fault) const {
    if (fault.is_missing_value && builder_.options_.skip_invalid) return false;
    throw Error(fault.message, fault.remedy);
  }

  bool HasWeight(size_t row) const {
    const double weight = weight_->column.numbers()[row];
    if (weight >= 0 && std::isfinite(weight)) return true;
    if (std::isnan(weight))
      return Refuse(NoNumberFault(weight_->table, weight_->column, row, "weight"));
    throw Error(
        fmt::format("{}: the weight {} is {}.", PlaceOfCell(weight_->table, weight_->column, row),
                    weight, weight < 0 ? "negative" : "infinite"),
        "A weight is a finite number, 0 or more.");
  }

  int32_t& KnownClass(ClassCells& cells, size_t row) {
    return cells.cache.At(row, [&](const std::string& label) {
      return builder_.ClassOf(Spelled(cells, label), false);
    });
  }

  std::string_view Spelled(const ClassCells& cells, std::string_view label) const {
    return &cells != &truth_ && roles_.numbered_predictions ? WithoutLabelPrefix(label) : label;
  }

  bool HasClass(ClassCells& cells, size_t row, std::string_view what) {
    return KnownClass(cells, row) != kLabelMissing ||
           Refuse(NoNumberFault(cells.table, cells.column, row, what));
  }

  int32_t ClassAt(ClassCells& cells, size_t row) {
    int32_t& index = KnownClass(cells, row);
    if (index >= 0) return index;
    const bool flagged =
        (&cells == &truth_ ? builder_.options_.label : builder_.options_.prediction).has_value();
    const double number = cells.column.numbers()[row];
    if (!flagged && !roles_.words_are_classes && std::isfinite(number) &&
        number != std::trunc(number)) {
      throw Error(fmt::format("{}: {} is a fraction, in a column that was read as classes.",
                              PlaceOfCell(cells.table, cells.column, row), number),
                  "Say what the column holds with --scores, --label or --prediction.");
    }
    return index = NewClass(Spelled(cells, cells.column.Label(row)), cells, row);
  }

  int32_t NewClass(std::string_view label, const ClassCells& cells, size_t row) {
    const int32_t index = builder_.ClassOf(label, true);
    if (index >= 0 && builder_.classes_.size() <= kMostClasses) return index;
    const std::string place = PlaceOfCell(cells.table, cells.column, row);
    if (index >= 0) FailTooManyClasses(place);
    const std::string classes = ListOfNames(builder_.classes_.names());
    if (roles_.layout == Layout::kCorrectness) {
      throw Error(fmt::format("{}: {} says neither right nor wrong.", place, Quoted(label)),
                  "Write 1, true or yes, and 0, false or no.");
    }
    if (roles_.layout == Layout::kOneScore) {
      throw Error(fmt::format("{}: {} is a third class, where one score serves {}.", place,
                              Quoted(label), classes),
                  builder_.options_.bounded
                      ? "List all classes with --classes, and name the score's with --positive."
                      : "Mend the row, or measure one class against the rest with --positive.");
    }
    throw Error(fmt::format("{}: {} is none of the classes {}.", place, Quoted(label), classes),
                "List the classes in the order of the scores with --classes, or count such rows as "
                "wrong answers with --open-set.");
  }

  bool HasHotClass(size_t row) {
    hot_.clear();
    for (const Column* column : hot_columns_) hot_.push_back(column->numbers()[row]);
    if (hot_columns_.empty())
      hot_.assign(truth_.column.Items(row).begin(), truth_.column.Items(row).end());
    if (hot_.empty())
      return Refuse(NoNumberFault(truth_.table, truth_.column, row, "one-hot label"));
    const size_t count = roles_.one_hot_classes.size();
    if (hot_.size() == count && std::ranges::count(hot_, 1.0) == 1 &&
        std::cmp_equal(std::ranges::count(hot_, 0.0), count - 1)) {
      return true;
    }
    const bool missing = std::ranges::any_of(hot_, [](double value) { return std::isnan(value); });
    return Refuse({fmt::format("{}: the label is not one-hot.", truth_.table.Place(row)),
                   missing
                       ? kMendOrSkip
                       : fmt::format("It needs {} numbers: a single 1, and otherwise 0.", count),
                   missing});
  }

  int32_t HotClass(size_t row) {
    return NewClass(roles_.one_hot_classes[std::ranges::find(hot_, 1.0) - hot_.begin()], truth_,
                    row);
  }

  int32_t SliceAt(size_t row) {
    return by_->cache.At(row, [&](const std::string& label) {
      const int32_t index = builder_.slices_.Add(label.empty() ? "(missing)" : label);
      if (builder_.slices_.size() > kMostClasses)
        FailTooManyClasses(PlaceOfCell(by_->table, by_->column, row));
      return index;
    });
  }

  void AddPrediction(size_t row, double* score) {
    int32_t predicted = 0;
    if (prediction_) {
      predicted = ClassAt(*prediction_, row);
    } else {
      const std::string key = CanonicalLabel(scores_.TopKey(row));
      predicted =
          NewClass(roles_.numbered_predictions ? WithoutLabelPrefix(key) : key, truth_, row);
    }
    const bool is_scored_class = predicted == roles_.scored_class;
    const ScoreKind kind = builder_.options_.score_kind;
    if (roles_.turns_confidence && !is_scored_class) {
      *score = kind == ScoreKind::kLogit ? -*score : RoundTo(roles_.score_type, 1 - *score);
    }
    if (roles_.rests_on_cut) builder_.cut_.Add(*score, is_scored_class);
    if (!builder_.cut_.holds()) {
      throw Error(
          fmt::format("{}: no cut on the score gives the prediction any more, as one did in the "
                      "first rows. So the score may be the prediction's confidence.",
                      chunk_.predictions.Place(row)),
          "If it is, name the prediction with --prediction and all classes with --classes. "
          "Or leave out --bounded, so that all rows decide.");
    }
    if (roles_.layout != Layout::kOneScore || kind == ScoreKind::kRaw)
      batch_.predictions.push_back(predicted);
  }

  BatchBuilder& builder_;
  const Roles& roles_;
  Predictions& batch_;
  const Chunk& chunk_;
  const ChunkScores& scores_;
  ClassCells truth_;
  std::optional<ClassCells> prediction_;
  std::optional<ClassCells> by_;
  std::optional<ClassCells> weight_;
  std::vector<const Column*> hot_columns_;
  std::vector<double> hot_;  // The latest one-hot label.
};

BatchBuilder::BatchBuilder(Roles roles, const InputOptions& options)
    : roles_(std::move(roles)), options_(options), classes_(roles_.classes) {
  for (const std::string& key : roles_.score_keys) score_keys_.Intern(key);
  batch_.schema = {
      roles_.layout, options.score_kind, {}, roles_.classes_are_ordered, roles_.scored_class};
  batch_.schema.pools_other_classes = roles_.other_labels == OtherLabels::kFirstClass;
  batch_.score_columns = roles_.score_count;
  batch_.score_type = roles_.score_type;
}

int32_t BatchBuilder::ClassOf(std::string_view label, bool may_add) {
  int32_t index = classes_.Find(label);
  if (index < 0 && roles_.loose_labels) {
    // A class that the rows added, such as an open set's, is matched exactly.
    index = classes_.FindLoosely(label);
    if (std::cmp_greater_equal(index, roles_.classes.size())) index = -1;
  }
  if (index >= 0) return index;
  const bool all_classes_known = roles_.other_labels == OtherLabels::kRefused;
  if (IsMissingLabel(label, roles_.words_are_classes && !all_classes_known)) return kLabelMissing;
  if (roles_.other_labels == OtherLabels::kFirstClass) {
    return roles_.index_of_scored_class >= 0 &&
                   label == std::to_string(roles_.index_of_scored_class)
               ? 1
               : 0;
  }
  if (roles_.indexed_labels) index = LabelAsIndex(label, roles_.classes.size());
  if (index >= 0) return index;
  return may_add && !all_classes_known ? classes_.Add(label) : kLabelUnknown;
}

PredictionBatch BatchBuilder::Build(std::span<const Chunk> chunks, ThreadPool& pool) {
  const size_t width = roles_.score_count;
  std::vector<ChunkScores> scores;
  std::vector<size_t> starts = {0};
  scores.reserve(chunks.size());
  for (const Chunk& chunk : chunks) {
    scores.emplace_back(chunk, roles_, score_keys_, options_.score_kind);
    starts.push_back(starts.back() + chunk.rows());
  }
  batch_.scores.resize(starts.back() * width);
  pool.ParallelFor(chunks.size(), [&](size_t i) {
    scores[i].Gather(std::span(batch_.scores).subspan(starts[i] * width, chunks[i].rows() * width));
  });

  batch_.source = chunks.front().predictions.source;
  batch_.skipped_rows = 0;
  batch_.labels.clear();
  batch_.predictions.clear();
  batch_.weights.clear();
  batch_.slices.clear();
  batch_.lines.clear();
  for (size_t i = 0; i < chunks.size(); ++i) {
    ChunkRows rows(*this, chunks[i], scores[i]);
    for (size_t row = 0; row < chunks[i].rows(); ++row) rows.Add(row, starts[i] + row);
  }
  batch_.scores.resize(batch_.labels.size() * width);
  PredictionSchema& schema = batch_.schema;
  if (roles_.layout != Layout::kCorrectness && schema.classes.size() != classes_.size()) {
    schema.classes = classes_.names();
  }
  if (schema.slice_names.size() != slices_.size()) schema.slice_names = slices_.names();
  return batch_.Batch();
}

}  // namespace neural::io
