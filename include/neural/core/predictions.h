#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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

// What is the same for all rows of a batch.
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
};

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
  // With schema->multilabel, the truth as [rows][tags] of 0 and 1. Each of `labels` is then 0.
  std::span<const uint8_t> tags;

  size_t rows() const { return labels.size(); }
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

  // Valid until this object changes or moves.
  PredictionBatch Batch() const;

  // Copies the next batch of the same stream: its classes and slices begin with those seen so far.
  void Append(const PredictionBatch& batch);
};

}  // namespace neural
