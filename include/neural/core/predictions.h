#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/core/text_column.h"

namespace neural {

// What a classifier's output holds for each row.
enum class Layout {
  kScorePerClass,  // A score for each class.
  kOneScore,       // The score of one class out of two.
  kConfidence,     // The predicted class, and one score: the confidence in it.
  kCorrectness,    // No classes: a label of 1 for a right answer or 0, and the confidence if known.
  kNoScores,       // The predicted class alone.
};

enum class ScoreKind {
  kProbability,
  kLogit,  // Softmax (of one score: the sigmoid) gives the probability.
  kRaw,    // Any number by which rows rank.
};

// The precision that scores came in. A threshold is rounded to it before it is compared.
enum class ScoreType { kFloat16, kFloat32, kFloat64 };

// Scores of any floating-point type and memory order, in memory that someone else owns.
struct ScoreMatrix {
  const void* data = nullptr;
  ScoreType type = ScoreType::kFloat64;
  size_t rows = 0;
  size_t columns = 0;
  ptrdiff_t row_stride = 0;  // In elements.
  ptrdiff_t column_stride = 1;
  // True when `data` holds float64 values that were widened from `type`.
  bool widened = false;

  // Views row-major values.
  static ScoreMatrix Of(std::span<const float> values, size_t columns);
  static ScoreMatrix Of(std::span<const double> values, size_t columns);

  // Widens rows [begin, end), exactly, into `out` in row-major order.
  void CopyRows(size_t begin, size_t end, std::span<double> out) const;

  // Views one of the columns.
  ScoreMatrix Column(size_t index) const;
};

// How the replies of a language model become a class and a confidence.
struct ReplyRule {
  enum class Confidence {
    kNone,
    kTokens,  // The product of the probabilities of the tokens that spell the answer.
    kStated,  // A number that the model wrote into its JSON.
  };

  std::string model;                      // As the replies name it. Empty if they do not.
  std::vector<std::string> answers;       // Those that are allowed.
  std::optional<std::string> answer_key;  // Where the answer is JSON, the key of the class.
  Confidence confidence = Confidence::kTokens;
  std::string confidence_key;  // With Confidence::kStated.

  bool operator==(const ReplyRule&) const = default;
};

// What a classifier's output means, which is the same for all rows of a batch. A policy stores
// that of the rows it was chosen on, and finds the same columns in later rows by their names.
struct PredictionSchema {
  Layout layout = Layout::kScorePerClass;
  ScoreKind score_kind = ScoreKind::kProbability;

  // With kScorePerClass, the classes of the score columns in order, then any labels that have no
  // column (an open set: always answered wrongly). With kOneScore, exactly two. A later batch may
  // name classes that an earlier one did not; batches are matched by name.
  std::vector<std::string> classes;

  // False when `classes` is just the order of first sight: results then sort them, 2 before 10.
  bool classes_are_ordered = true;

  // With kOneScore, which of the two classes the score belongs to.
  int32_t scored_class = 1;

  // The names of the groups that `slices` points into, such as the values of a column.
  std::vector<std::string> slice_names;

  // With kOneScore: the unscored class is no label of its own, but stands for all the others.
  bool pools_other_classes = false;

  // The columns that a table had the scores and the prediction in, where it named them.
  std::vector<std::string> score_columns;
  std::optional<std::string> prediction_column;
  // With kOneScore: the table held the confidence in each prediction, which gave the score.
  bool from_confidence = false;
  // With kScorePerClass: the classes are tags, of which a row may have any number.
  bool multilabel = false;
  // Where rows are sliced by several columns, their names. A row then has a slice of each, and the
  // slices are named "column=value".
  std::vector<std::string> slice_columns;

  // The table held logarithms of the probabilities that a batch has.
  bool logprobs = false;
  // Labels and predictions that the table spelled as the first are read as the second.
  std::vector<std::pair<std::string, std::string>> renames;
  std::optional<ReplyRule> replies;  // Where the table held a language model's replies.

  // These two are known only after all rows, and so are set in a policy alone.
  // The answer is the prediction saved beside the scores, which need not have the highest.
  bool saved_prediction = false;
  // Some scores lay far outside 0..1, so later ones that look like probabilities are a mistake.
  bool unlike_probabilities = false;

  bool operator==(const PredictionSchema&) const = default;
};

// Why a row has no answer that could be accepted.
enum class Failure : uint8_t {
  kNone,
  kInvalid,  // A score or the prediction is missing. Its prediction is -1, and its scores are 0.
  // Of a language model. Each is a wrong answer, with the confidence 0.
  kFailed,   // The request gave an error.
  kRefused,  // The model declined to answer, or was filtered.
  kCutOff,   // The reply ran out of tokens before it gave an answer.
  kOffList,  // The answer is none of those allowed.
};

// In PredictionBatch::tags, where it is not known whether the row has the tag.
inline constexpr uint8_t kUnknownTag = 2;

// A classifier's answers for some rows, beside the truth, in memory that someone else owns. Each
// span has one entry a row or is empty.
struct PredictionBatch {
  const PredictionSchema* schema = nullptr;
  std::span<const int32_t> labels;  // Indices into schema->classes; -1 for a row with none.
  ScoreMatrix scores;               // No columns where there are no scores.
  // Indices into schema->classes. Needed with kConfidence and kNoScores. Beside class scores
  // it is optional, and is the model's answer unless it only ties for the highest score.
  std::span<const int32_t> predictions;
  std::span<const double> weights;
  std::span<const int32_t> slices;  // Indices into schema->slice_names.
  // Where each row stands, to point at mistakes: its line in `source`. If empty, rows are counted
  // from 1 in the order in which they are added.
  std::span<const int64_t> lines;
  std::string source;
  int64_t skipped_rows = 0;  // Invalid rows that were left out of this batch.
  std::string_view unit;     // What `lines` counts: "line", "row" or "record". Text that stays.
  const TextColumn* ids = nullptr;   // What names each row, if anything does.
  std::span<const TextColumn> kept;  // Other columns, as they came.
  // With schema->multilabel, the truth as [rows][tags] of 0, 1 and kUnknownTag. Each of `labels`
  // is then 0.
  std::span<const uint8_t> tags;
  // The model's answer in the same shape, of 0 and 1. Needed with kNoScores. If empty, the answer
  // is the tags whose probability is at least a half.
  std::span<const uint8_t> predicted_tags;
  // 1 where the model's input was unlike any in training. Empty where the rows do not say.
  std::span<const uint8_t> unusual;
  std::span<const Failure> failures;  // May be empty where no row has failed.

  size_t rows() const { return labels.size(); }
  bool has_failed(size_t row) const { return !failures.empty() && failures[row] != Failure::kNone; }
  // Whether no threshold may decide the row, whatever its scores.
  bool must_review(size_t row) const {
    return has_failed(row) || (!unusual.empty() && unusual[row] != 0);
  }
};

// Owns what a PredictionBatch views. Scores are held widened to float64, which loses nothing.
struct Predictions {
  PredictionSchema schema;
  std::vector<int32_t> labels;
  std::vector<double> scores;  // [rows][score_columns]
  size_t score_columns = 0;
  ScoreType score_type = ScoreType::kFloat64;
  std::vector<int32_t> predictions;
  std::vector<double> weights;
  std::vector<int32_t> slices;
  std::vector<int64_t> lines;
  std::string source;
  int64_t skipped_rows = 0;
  std::string_view unit;
  std::optional<TextColumn> ids;
  std::vector<TextColumn> kept;
  std::vector<uint8_t> tags;
  std::vector<uint8_t> predicted_tags;
  std::vector<uint8_t> unusual;
  std::vector<Failure> failures;

  // Valid until this object changes or moves.
  PredictionBatch Batch() const;

  // Copies the next batch of the same stream: its classes and slices begin with those seen so far.
  void Append(const PredictionBatch& batch);
};

}  // namespace neural
