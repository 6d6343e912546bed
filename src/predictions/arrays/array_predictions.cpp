#include "predictions/arrays/array_predictions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "core/score_checks.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "neural/core/labels.h"
#include "predictions/arrays/array_classes.h"
#include "predictions/arrays/array_rows.h"
#include "predictions/labels/renames.h"
#include "predictions/settled_options.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

// A code for each number of an array of labels, worked out once.
class CodesOfNumbers {
 public:
  template <typename Resolve>
  int32_t Of(int64_t number, const Resolve& resolve) {
    int32_t& code = static_cast<uint64_t>(number) < small_.size() ? small_[number] : Slot(number);
    if (code == kUnasked) code = resolve(number);
    return code;
  }

 private:
  static constexpr int32_t kUnasked = INT32_MIN;

  int32_t& Slot(int64_t number) {
    if (static_cast<uint64_t>(number) > kMostClasses) {
      return others_.try_emplace(number, kUnasked).first->second;
    }
    small_.resize(number + 1, kUnasked);
    return small_.back();
  }

  std::vector<int32_t> small_;
  std::unordered_map<int64_t, int32_t> others_;
};

// Empty for a missing one.
std::string LabelOfNumber(const PredictionArrays& arrays, int64_t number, const Renames& renames) {
  if (arrays.label_kind < LabelKind::kTexts)
    return std::string(Renamed(std::to_string(number), renames));
  return number < 0 ? "" : std::string(Renamed(arrays.label_names.at(number), renames));
}

// Arrays name no columns, so theirs are taken to be in the order of the earlier rows.
std::vector<std::string> ClassesLike(const PredictionSchema& like, size_t scores) {
  if (scores == 1 ? like.layout != Layout::kOneScore : like.classes.size() != scores) return {};
  return like.classes;
}

ScoreMatrix FromLogarithms(const ScoreMatrix& logarithms, std::vector<double>& probabilities) {
  probabilities.resize(logarithms.rows * logarithms.columns);
  logarithms.CopyRows(0, logarithms.rows, probabilities);
  for (size_t i = 0; i < probabilities.size(); ++i) {
    const double logarithm = probabilities[i];
    probabilities[i] = std::exp(logarithm);
    if (!(probabilities[i] > 1 + kProbabilitySlack)) continue;
    throw Error(fmt::format("Row {} has a score of {}, which is no logarithm of a probability.",
                            i / logarithms.columns + 1, logarithm),
                "Leave out --logprobs for probabilities, and give --logits for logits.",
                "logprobs");
  }
  return ScoreMatrix::Of(std::span<const double>(probabilities), logarithms.columns);
}

// Without names where no row has a label.
GuessedClasses GuessClasses(const PredictionArrays& arrays, const InputOptions& options) {
  ClassTable labels;
  CodesOfNumbers seen;
  const auto add = [&](int64_t number) {
    if (labels.size() > kMostClasses) FailTooManyClasses(kArraysName);
    const std::string label = LabelOfNumber(arrays, number, options.renames);
    const bool is_no_class = label.empty() || label == kSkippedLabel || label == kOtherLabel;
    return is_no_class || IsIgnoredLabel(label, options.ignore_labels) ? -1 : labels.Add(label);
  };
  for (const int64_t number : arrays.labels) seen.Of(number, add);
  if (labels.size() == 0) return {};
  const bool from_text = arrays.label_kind == LabelKind::kTexts;
  return {ClassesOfArrays(labels.names(), from_text, arrays.scores.columns, options), from_text,
          arrays.scores.columns == 1};
}

void CheckGuessedOrder(const GuessedClasses& guess, std::span<const std::string> classes,
                       std::span<const LabelAndWinner> counts, bool open_set) {
  const size_t scores = guess.names.size();
  OrderEvidence evidence{.source = kArraysName,
                         .scores = scores,
                         .open_set = open_set,
                         .labels_are_numbers = !guess.from_text};
  ClassTable labels;
  for (const std::string& name : guess.names) {
    if (IsWord(name)) labels.Add(name);  // It occurred, if only in a row that was left out.
  }
  std::vector<int32_t> indices(classes.size(), -1);
  for (const auto [label, column, rows] : counts) {
    if (classes[label] == kOtherLabel) continue;
    if (indices[label] < 0) indices[label] = labels.Add(classes[label]);
    evidence.winners.push_back({indices[label], column, rows});
  }
  evidence.labels = labels.names();
  if (OrderOfScores(evidence).value != guess.names) CheckOrderOfScores(guess.names, evidence);
}

}  // namespace

// Turns labels into indices of classes.
class ArrayPredictions::Matcher {
 public:
  Matcher(std::vector<std::string> classes, size_t scores, const InputOptions& options)
      : matcher_(RulesForArrays(classes, scores, options)),
        scores_(scores),
        schema_{.layout = scores == 1 ? Layout::kOneScore : Layout::kScorePerClass,
                .score_kind = options.score_kind,
                .classes = std::move(classes),
                .scored_class = matcher_.rules().scored_class,
                .logprobs = options.logprobs,
                .renames = options.renames} {}

  size_t scores() const { return scores_; }
  PredictionSchema& schema() { return schema_; }

  std::vector<int32_t> Match(const PredictionArrays& arrays, const InputOptions& options) {
    CodesOfNumbers of_batch;
    CodesOfNumbers& codes = arrays.label_kind == LabelKind::kIntegers ? of_integers_ : of_batch;
    const auto resolve = [&](int64_t number) { return Resolve(arrays, number, options); };
    std::vector<int32_t> labels(arrays.scores.rows, ClassMatcher::kMissing);
    for (size_t row = 0; row < arrays.labels.size(); ++row) {
      labels[row] = codes.Of(arrays.labels[row], resolve);
    }
    return labels;
  }

 private:
  int32_t Resolve(const PredictionArrays& arrays, int64_t number, const InputOptions& options) {
    const bool is_column = arrays.label_kind == LabelKind::kColumns;
    const std::string label =
        is_column ? schema_.classes.at(number) : LabelOfNumber(arrays, number, options.renames);
    if (label.empty()) return ClassMatcher::kMissing;
    if (IsIgnoredLabel(label, options.ignore_labels)) return kIgnoredRow;
    int32_t index = is_column ? static_cast<int32_t>(number) : matcher_.Find(label);
    // False and True may be positions, as 0 and 1 may.
    if (index < 0 && arrays.label_kind == LabelKind::kValues && ParseBoolean(label)) {
      index = matcher_.Find(ParseBoolean(label) == true ? "1" : "0");
    }
    if (index == ClassMatcher::kUnknown) {
      index = label == kOtherLabel ? matcher_.ClassOfOther(schema_.layout, options.positive)
                                   : matcher_.FindOrAdd(label);
    }
    if (std::cmp_equal(index, schema_.classes.size())) schema_.classes.push_back(label);
    if (index != ClassMatcher::kUnknown) return index;
    throw Error(fmt::format("The label '{}' is none of the classes {}.", Printable(label),
                            ListOfNames(schema_.classes)),
                "Give --classes, in the order of the scores. Or count it as wrong with "
                "--open-set, or leave it out with --ignore-label.",
                "classes");
  }

  ClassMatcher matcher_;
  size_t scores_;
  PredictionSchema schema_;
  CodesOfNumbers of_integers_;
};

ArrayPredictions::ArrayPredictions(GuessedClasses guess) : guess_(std::move(guess)) {}
ArrayPredictions::~ArrayPredictions() = default;

void ArrayPredictions::Read(const PredictionArrays& arrays, const InputOptions& given,
                            std::optional<int64_t> first_line, const Consumer& consume) {
  const InputOptions options = Settled(given);
  if (options.no_scores)
    throw Error("--no-scores leaves nothing to measure.",
                "Give the predicted classes with --prediction.", "prediction");
  const size_t scores = arrays.scores.columns;
  if (arrays.scores.rows == 0) return;
  std::unique_ptr<Matcher> matcher = std::move(matcher_);
  GuessedClasses guess;
  bool are_known = true;
  if (!matcher || matcher->scores() != scores) {
    std::vector<std::string> classes = options.classes.empty() ? guess_.names : options.classes;
    if (classes.empty() && options.like) classes = ClassesLike(*options.like, scores);
    if (classes.empty()) classes = (guess = GuessClasses(arrays, options)).names;
    are_known = !classes.empty();
    if (!are_known) classes = ClassesOfArrays({}, false, scores, options);
    InputOptions settled = options;
    if (options.like && options.like->layout == Layout::kOneScore && !options.positive) {
      settled.positive = options.like->classes.at(options.like->scored_class);
    }
    matcher = std::make_unique<Matcher>(std::move(classes), scores, settled);
  }
  const std::vector<int32_t> labels = matcher->Match(arrays, options);
  matcher->schema().slice_names = arrays.slice_names;
  std::vector<double> probabilities;
  const ValidRows rows(
      {.schema = &matcher->schema(),
       .labels = labels,
       .scores = options.logprobs ? FromLogarithms(arrays.scores, probabilities) : arrays.scores,
       .weights = arrays.weights,
       .slices = arrays.slices,
       .unusual = arrays.unusual},
      options, first_line.value_or(1));
  if (!first_line && !guess.names.empty() && scores > 1) {
    CheckGuessedOrder(guess, matcher->schema().classes, CountWinnersOf(rows.batch()),
                      options.open_set);
  }
  consume(rows.batch());
  if (!guess.names.empty()) guess_ = std::move(guess);
  if (are_known) matcher_ = std::move(matcher);
}

void ArrayPredictions::CheckGuess(std::span<const std::string> classes,
                                  std::span<const LabelAndWinner> counts, bool open_set) const {
  const size_t scores = guess_.names.size();
  if (scores == 0 || guess_.of_one_score || scores > classes.size() || counts.empty()) return;
  if (std::ranges::equal(classes.first(scores), guess_.names)) {
    CheckGuessedOrder(guess_, classes, counts, open_set);
  }
}

}  // namespace neural::io
