#include "measure/rows/batch_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/score_checks.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

void CheckTags(const PredictionBatch& batch) {
  const size_t tags = batch.schema->classes.size();
  const auto holds_each_tag = [&](std::span<const uint8_t> cells, uint8_t highest) {
    uint8_t most = 0;
    for (const uint8_t cell : cells) most = std::max(most, cell);
    return cells.size() == batch.rows() * tags && most <= highest;
  };
  const Layout layout = batch.schema->layout;
  const bool has_all_scores = layout == Layout::kScorePerClass && batch.scores.columns == tags;
  if (!(has_all_scores || layout == Layout::kNoScores) || !holds_each_tag(batch.tags, kUnknownTag))
    throw Error("Multilabel rows need a score, and a truth of 0 or 1, for each tag.");
  if ((!has_all_scores || !batch.predicted_tags.empty()) &&
      !holds_each_tag(batch.predicted_tags, 1))
    throw Error("Predicted tags need a 0 or 1 for each tag of each row.");
}

void CheckIndices(std::string_view what, std::span<const int32_t> indices, size_t rows,
                  size_t count) {
  CheckLength(fmt::format("{}s", what), indices.size(), rows);
  const auto bad = std::ranges::find_if(
      indices, [count](int32_t index) { return static_cast<size_t>(index) >= count; });
  if (bad == indices.end()) return;
  throw Error(
      fmt::format("The {} of row {} is {}, but there are {} to choose from, counted from 0.", what,
                  bad - indices.begin() + 1, *bad, count));
}

}  // namespace

void CheckLength(std::string_view what, size_t length, size_t rows) {
  if (length != rows) {
    throw Error(fmt::format("There are {} labels but {} {}.", rows, length, what));
  }
}

void CheckWeights(std::span<const double> weights, size_t rows) {
  CheckLength("weights", weights.size(), rows);
  for (size_t row = 0; row < rows; ++row) {
    if (!(weights[row] >= 0) || std::isinf(weights[row])) {
      throw Error(fmt::format("The weight of row {} is {}.", row + 1, weights[row]),
                  "A weight is a finite number, 0 or more.");
    }
  }
}

void CheckBatch(const PredictionBatch& batch, ThreadPool& pool) {
  if (batch.schema == nullptr) throw Error("The batch of predictions has no schema.");
  const PredictionSchema& schema = *batch.schema;
  const size_t rows = batch.rows();
  CheckScoreShape(batch);
  if (batch.scores.columns > 0) CheckLength("rows of scores", batch.scores.rows, rows);
  const size_t classes = schema.layout == Layout::kCorrectness ? 2 : schema.classes.size();
  CheckIndices("label", batch.labels, rows, classes);
  if (schema.layout == Layout::kConfidence ||
      (schema.layout == Layout::kNoScores && !schema.multilabel) || !batch.predictions.empty()) {
    CheckIndices("prediction", batch.predictions, rows, classes);
  }
  if (!batch.slices.empty()) {
    CheckIndices("slice", batch.slices, rows * std::max<size_t>(1, schema.slice_columns.size()),
                 schema.slice_names.size());
  }
  if (schema.multilabel) CheckTags(batch);
  if (!batch.weights.empty()) CheckWeights(batch.weights, rows);
  if (batch.ids != nullptr) CheckLength("ids", batch.ids->rows(), rows);
  if (!batch.unusual.empty()) CheckLength("marks of unusual rows", batch.unusual.size(), rows);
  if (!batch.failures.empty()) CheckLength("marks of failures", batch.failures.size(), rows);
  if (!batch.lines.empty()) CheckLength("lines", batch.lines.size(), rows);
  if (batch.scores.columns == 0) return;
  const size_t step = std::max<size_t>(1, 4096 / batch.scores.columns);
  pool.ParallelFor((rows + step - 1) / step, [&](size_t task) {
    const size_t begin = task * step;
    const size_t end = std::min(rows, begin + step);
    std::vector<double> copy;
    CheckScoreRows(schema, RowsAsDoubles(batch.scores, begin, end, copy), batch.scores.columns,
                   begin);
  });
}

}  // namespace neural::metrics
