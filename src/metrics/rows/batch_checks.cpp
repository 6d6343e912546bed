#include "metrics/rows/batch_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>
#include <vector>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

// Rounded output can pass 0 or 1 by a hair.
constexpr double kProbabilitySlack = 0.001;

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

void CheckShape(const PredictionBatch& batch) {
  const PredictionSchema& schema = *batch.schema;
  const size_t columns = batch.scores.columns;
  const size_t classes = schema.classes.size();
  bool fits = false;
  switch (schema.layout) {
    case Layout::kScorePerClass:
      fits = columns >= 1 && columns <= classes;
      break;
    case Layout::kOneScore:
      fits = columns == 1 && classes == 2 && (schema.scored_class == 0 || schema.scored_class == 1);
      break;
    case Layout::kConfidence:
      fits = columns == 1;
      break;
    case Layout::kCorrectness:
      fits = columns <= 1 && classes == 0;
      break;
    case Layout::kNoScores:
      fits = columns == 0;
      break;
  }
  if (!fits) {
    throw Error(
        fmt::format("{} scores a row do not fit {} classes in this layout.", columns, classes));
  }
  if (columns > 0) CheckLength("rows of scores", batch.scores.rows, batch.rows());
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : schema.classes) {
    if (!seen.insert(name).second) {
      throw Error(fmt::format("The class {} is named twice.", Quoted(name)));
    }
  }
}

[[noreturn]] void RefuseScore(double score, size_t row, ScoreKind kind) {
  const std::string cause = fmt::format("Row {} has a score of {}", row + 1, score);
  if (std::isnan(score)) {
    throw Error(fmt::format("Row {} has a score that is NaN.", row + 1),
                "Mend the model's output, or leave such rows out.");
  }
  if (kind == ScoreKind::kLogit) throw Error(cause + ", and no logit may be +infinity.");
  throw Error(cause + ", which is not a probability.",
              "Say that the scores are logits, or raw scores that only rank rows.");
}

void CheckScoreRows(const PredictionBatch& batch, size_t begin, size_t end) {
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  const ScoreKind kind = batch.schema->score_kind;
  double lowest = -kInfinite;
  double highest = kind == ScoreKind::kLogit ? std::numeric_limits<double>::max() : kInfinite;
  if (kind == ScoreKind::kProbability) {
    lowest = -kProbabilitySlack;
    highest = 1 + kProbabilitySlack;
  }
  const size_t columns = batch.scores.columns;
  std::vector<double> scores((end - begin) * columns);
  batch.scores.CopyRows(begin, end, scores);
  for (size_t i = 0; i < scores.size(); ++i) {
    if (!(scores[i] >= lowest && scores[i] <= highest)) {
      RefuseScore(scores[i], begin + i / columns, kind);
    }
  }
  if (kind != ScoreKind::kLogit || batch.schema->layout != Layout::kScorePerClass) return;
  for (size_t row = begin; row < end; ++row) {
    if (std::ranges::max(std::span(scores).subspan((row - begin) * columns, columns)) ==
        -kInfinite) {
      throw Error(fmt::format("All logits of row {} are -infinity.", row + 1));
    }
  }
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
  CheckShape(batch);
  const size_t classes = schema.layout == Layout::kCorrectness ? 2 : schema.classes.size();
  CheckIndices("label", batch.labels, rows, classes);
  if (schema.layout == Layout::kConfidence || schema.layout == Layout::kNoScores ||
      !batch.predictions.empty()) {
    CheckIndices("prediction", batch.predictions, rows, classes);
  }
  if (!batch.slices.empty()) CheckIndices("slice", batch.slices, rows, schema.slice_names.size());
  if (!batch.weights.empty()) CheckWeights(batch.weights, rows);
  if (!batch.lines.empty()) CheckLength("lines", batch.lines.size(), rows);
  if (batch.scores.columns == 0) return;
  const size_t step = std::max<size_t>(1, 4096 / batch.scores.columns);
  pool.ParallelFor((rows + step - 1) / step, [&](size_t task) {
    CheckScoreRows(batch, task * step, std::min(rows, (task + 1) * step));
  });
}

}  // namespace neural::metrics
