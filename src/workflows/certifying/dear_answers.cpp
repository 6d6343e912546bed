#include "workflows/certifying/dear_answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "certify/sample/row_keys.h"
#include "core/text.h"
#include "measure/rows/row_verdicts.h"
#include "neural/core/error.h"
#include "predictions/labels/class_matcher.h"
#include "predictions/paired_predictions.h"
#include "read/files/row_order.h"
#include "read/table/column_names.h"
#include "read/table/reply_columns.h"

namespace neural::workflows {
namespace {

constexpr int32_t kNoAnswer = -1;

// Flags that name columns are about the cheap model's file, but for the id.
io::InputOptions InputOfDearModel(const io::InputOptions& input, const Predictions& cheap) {
  io::InputOptions dear = input;
  dear.label = dear.labels_file = dear.prediction = dear.weight = std::nullopt;
  dear.scores = dear.keep = dear.ignore_labels = {};
  dear.keep_if = metrics::NamesRows;
  dear.truth = io::Truth::kOptional;
  dear.skip_invalid = dear.keeps_invalid = dear.open_set = true;
  dear.revise = nullptr;
  dear.revise = [dear, schema = cheap.schema](std::span<const std::string> columns) mutable {
    if (io::HoldsReplies(columns)) {
      // Only its answers count, and the flags about scores are the cheap model's.
      dear.no_scores = true;
      dear.logprobs = false;
      dear.score_kind = ScoreKind::kProbability;
      // With no labels of their own, replies are matched to the cheap model's classes.
      if (dear.classes.empty())
        dear.classes = schema.replies ? schema.replies->answers : schema.classes;
      return dear;
    }
    dear.answer.reset();
    const bool names_classes = schema.layout != Layout::kCorrectness;
    std::vector<std::string> with_role(columns.begin(), columns.end());
    std::erase_if(with_role, [&](const std::string& name) {
      return name == dear.id || !io::NameHints::Of(name).names_role();
    });
    // A model that labelled the rows has its answers where the truth would be.
    if (names_classes && with_role.size() == 1 && io::NameHints::Of(with_role.front()).truth) {
      dear.prediction = with_role.front();
      dear.truth = io::Truth::kUnused;
    }
    return dear;
  };
  return dear;
}

metrics::RowVerdicts AnswersIn(const Predictions& rows) {
  PredictionBatch batch = rows.Batch();
  // Answers need no labels, but judging checks them.
  std::vector<int32_t> labels = rows.labels;
  std::vector<int32_t> predictions = rows.predictions;
  std::ranges::replace(labels, -1, 0);
  std::ranges::replace(predictions, -1, 0);
  batch.labels = labels;
  batch.predictions = predictions;
  metrics::RowVerdicts verdicts = metrics::JudgeRows(batch, {.view = metrics::View::kTop1});
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (!batch.has_failed(row)) continue;
    verdicts.predictions[row] = kNoAnswer;
    verdicts.positive[row] = 0;
  }
  return verdicts;
}

const TextColumn* IdsIn(const Predictions& rows) {
  if (rows.ids) return &*rows.ids;
  const auto found = std::ranges::find_if(rows.kept, metrics::NamesRows, &TextColumn::name);
  return found == rows.kept.end() ? nullptr : &*found;
}

constexpr const char* kAllRowsRemedy =
    "Let the dear model answer every row of a random sample, the confident ones too: only those "
    "show how often the cheap model errs where it is sure.";

[[noreturn]] void RefuseUnansweredRows(const Predictions& cheap, const Predictions& dear,
                                       std::span<const size_t> unanswered,
                                       std::span<const double> scores) {
  std::vector<double> sorted(scores.begin(), scores.end());
  std::ranges::sort(sorted);
  double above = 0;  // The mean share of all rows that score lower than one of these.
  for (const size_t row : unanswered) {
    const auto [first, last] = std::ranges::equal_range(sorted, scores[row]);
    above += static_cast<double>((first - sorted.begin()) + (last - sorted.begin())) / 2;
  }
  const auto count = static_cast<double>(unanswered.size());
  const auto rows = static_cast<double>(scores.size());
  above /= count * rows;
  // By chance that is a half, and if just the most confident rows are missing it is `highest`.
  const double highest = 1 - count / rows / 2;
  const bool only_doubted = count >= 5 && count < rows && above > (0.5 + highest) / 2;
  throw Error(
      fmt::format("{} has no answer for {} of the {} rows, such as the id {}.{}", dear.source,
                  WithCommas(std::ssize(unanswered)), WithCommas(std::ssize(scores)),
                  Quoted((*IdsIn(cheap))[unanswered.front()]),
                  only_doubted ? " It covers only rows that the cheap model doubted." : ""),
      kAllRowsRemedy);
}

// For each row of `cheap`, its row in `dear`.
std::vector<size_t> DearRowsOf(const Predictions& cheap, const Predictions& dear,
                               std::span<const double> scores) {
  std::vector<size_t> rows(cheap.labels.size());
  const TextColumn* ours = IdsIn(cheap);
  const TextColumn* theirs = IdsIn(dear);
  if (ours == nullptr || theirs == nullptr) {
    if (cheap.skipped_rows + dear.skipped_rows > 0 || dear.labels.size() != rows.size()) {
      throw Error(fmt::format("{} has {} answers for {} rows, and no id says which are whose. It "
                              "must not cover only the rows that the cheap model doubted.",
                              dear.source, WithCommas(std::ssize(dear.labels)),
                              WithCommas(std::ssize(rows))),
                  std::string(kAllRowsRemedy) + " Name the rows with --id.", "id");
    }
    io::RequireSameOrder(cheap, dear);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }
  std::unordered_map<std::string, size_t> row_of_id;
  for (size_t row = 0; row < theirs->rows(); ++row) {
    if (row_of_id.try_emplace(io::IdKey((*theirs)[row]), row).second) continue;
    throw io::RepeatedId(fmt::format("{}, {} {}", dear.source, dear.unit, dear.lines[row]),
                         (*theirs)[row], {});
  }
  std::vector<size_t> unanswered;
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto found = row_of_id.find(io::IdKey((*ours)[row]));
    if (found == row_of_id.end()) unanswered.push_back(row);
    if (found != row_of_id.end()) rows[row] = found->second;
  }
  if (!unanswered.empty()) RefuseUnansweredRows(cheap, dear, unanswered, scores);
  return rows;
}

// With no labels, the classes of a lone score such as "p_spam" have no names but the dear model's.
void NameTwoClasses(PredictionSchema& cheap, const std::vector<std::string>& answers) {
  if (cheap.layout != Layout::kOneScore || answers.size() != 2) return;
  const std::string column = cheap.score_columns.empty() ? "" : Lowercase(cheap.score_columns[0]);
  const auto is_scored = [&](const std::string& name) {
    return name == cheap.classes[cheap.scored_class] || column.ends_with('_' + Lowercase(name));
  };
  if (is_scored(answers[0]) == is_scored(answers[1])) return;
  const size_t scored = is_scored(answers[0]) ? 0 : 1;
  cheap.classes[cheap.scored_class] = answers[scored];
  cheap.classes[1 - cheap.scored_class] = answers[1 - scored];
}

// For each class of `dear`, its place among those of `cheap`, which gains any that it lacks.
std::vector<int32_t> PlacesOfClasses(PredictionSchema& cheap, const Predictions& dear) {
  const io::ClassMatcher matcher(io::KnownClasses(cheap.classes));
  std::vector<int32_t> places;
  places.reserve(dear.schema.classes.size());
  for (const std::string& name : dear.schema.classes) places.push_back(matcher.Find(name));
  if (!places.empty() && std::ranges::max(places) < 0) {
    throw Error(fmt::format("{} answers {}, but the cheap model has the classes {}.", dear.source,
                            ListOfNames(dear.schema.classes), ListOfNames(cheap.classes)),
                "Give both models the same names for the classes. Name the class of a lone score "
                "with --positive.",
                "positive");
  }
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= 0) continue;
    if (cheap.layout == Layout::kOneScore) {
      places[i] = cheap.pools_other_classes ? 1 - cheap.scored_class : kNoAnswer;
    } else {
      places[i] = static_cast<int32_t>(cheap.classes.size());
      cheap.classes.push_back(dear.schema.classes[i]);
    }
  }
  return places;
}

// A label that the cheap model's answer does not match.
int32_t AnotherClass(int32_t answer, PredictionSchema& schema) {
  if (schema.classes.size() < 2) schema.classes.emplace_back("(no answer)");
  return answer == 0 ? 1 : 0;
}

void RequireAllLabelsOrNone(const Predictions& rows) {
  const auto bare = std::ranges::count(rows.labels, -1);
  if (bare == 0 || bare == std::ssize(rows.labels)) return;
  throw Error(fmt::format("{} of the {} rows have no label.", WithCommas(bare),
                          WithCommas(std::ssize(rows.labels))),
              "Label all of them to certify the accuracy, or none to certify agreement.");
}

}  // namespace

std::vector<AnswerToRow> ReadAnswersOfModel(const PredictionSchema& cheap,
                                            const RowReader& read_dear,
                                            const io::InputOptions& input) {
  Predictions dear;
  read_dear(InputOfDearModel(input, {cheap}),
            [&](const PredictionBatch& batch) { dear.Append(batch); });
  std::vector<AnswerToRow> answers;
  if (dear.labels.empty() || dear.schema.classes.empty()) return answers;
  const metrics::RowVerdicts verdicts = AnswersIn(dear);
  for (size_t row = 0; row < dear.labels.size(); ++row) {
    const int32_t answer = verdicts.predictions[row];
    answers.push_back(
        {std::string((*dear.ids)[row]), answer < 0 ? "" : dear.schema.classes[answer]});
  }
  return answers;
}

DearAnswers ReadDearAnswers(const PredictionSchema& cheap, const RowReader& read_dear,
                            const io::InputOptions& input) {
  DearAnswers answers;
  for (auto& [id, answer] : ReadAnswersOfModel(cheap, read_dear, input)) {
    // A request that failed may have been tried again.
    if (std::string& known = answers[io::IdKey(id)]; known.empty()) known = std::move(answer);
  }
  return answers;
}

RowsOfTwoModels JoinDearAnswers(Predictions cheap, const RowReader& read_dear,
                                const io::InputOptions& input) {
  if (cheap.labels.empty()) throw Error("There are no rows to measure.");
  if (cheap.schema.multilabel || cheap.score_columns == 0) {
    throw Error("To defer, the cheap model must give one answer a row, with a score.",
                "Save its confidence or its class scores too, or name them with --scores.",
                "scores");
  }
  Predictions dear;
  read_dear(InputOfDearModel(input, cheap),
            [&](const PredictionBatch& batch) { dear.Append(batch); });
  if (dear.source.empty()) dear.source = "The dear model";
  if (dear.labels.empty()) throw Error(dear.source + " has no answers.", kAllRowsRemedy);
  const metrics::RowVerdicts ours = AnswersIn(cheap);
  const metrics::RowVerdicts theirs = AnswersIn(dear);
  const std::vector<size_t> partner = DearRowsOf(cheap, dear, ours.scores);
  io::DropKeyColumns(cheap, input);
  RowsOfTwoModels both;
  if (cheap.schema.layout == Layout::kCorrectness || dear.schema.layout == Layout::kCorrectness) {
    if (std::ranges::min(cheap.labels) < 0 || std::ranges::min(dear.labels) < 0) {
      throw Error("One model's file only says which rows it got right, so both need their labels.",
                  "Give both models' predictions, or a label for every row of both files.");
    }
    for (const size_t row : partner) both.dear_right.push_back(theirs.positive[row]);
    both.cheap = std::move(cheap);
    return both;
  }

  const bool has_labels = std::ranges::max(cheap.labels) >= 0;
  if (!has_labels) NameTwoClasses(cheap.schema, dear.schema.classes);
  const std::vector<int32_t> places = PlacesOfClasses(cheap.schema, dear);
  const auto as_ours = [&places](int32_t index) { return index < 0 ? kNoAnswer : places[index]; };
  if (!has_labels) {
    for (size_t row = 0; row < partner.size(); ++row) {
      cheap.labels[row] = as_ours(dear.labels[partner[row]]);
    }
  }
  RequireAllLabelsOrNone(cheap);
  both.labels_are_its_answers = true;
  for (size_t row = 0; row < partner.size(); ++row) {
    const int32_t answer = as_ours(theirs.predictions[partner[row]]);
    int32_t& label = cheap.labels[row];
    // A request that failed may have been labelled by a second try, so it shows nothing.
    const bool has_answered = theirs.predictions[partner[row]] != kNoAnswer;
    if (label >= 0 && has_answered && label != answer) both.labels_are_its_answers = false;
    if (label < 0) label = answer >= 0 ? answer : AnotherClass(ours.predictions[row], cheap.schema);
    // Where the dear model gave no answer, neither model can agree with it.
    both.dear_right.push_back(label == answer ? 1 : 0);
  }
  both.cheap = std::move(cheap);
  return both;
}

}  // namespace neural::workflows
