#include "neural/metrics/metrics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/rows/row_verdicts.h"
#include "measure/tally/threshold_counter.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

int32_t LabelOfOneHot(std::span<const float> target, size_t row) {
  const auto one = std::ranges::find(target, 1.0F);
  if (one == target.end() || std::ranges::count(target, 0.0F) != std::ssize(target) - 1) {
    throw Error(fmt::format("The target of row {} is not one-hot.", row + 1),
                "Give one 1 and otherwise 0s in each row, or one class index a row.");
  }
  return static_cast<int32_t>(one - target.begin());
}

int32_t LabelOfIndex(float target, size_t row, size_t classes) {
  if (!(target >= 0 && target < static_cast<float>(classes)) || target != std::floor(target)) {
    throw Error(fmt::format("The target of row {} is {}, which is not a class index from 0 to {}.",
                            row + 1, target, classes - 1));
  }
  return static_cast<int32_t>(target);
}

void RequireTwoClasses(MatrixView<const float> outputs) {
  if (outputs.columns() >= 2 || outputs.rows() == 0) return;
  throw Error(fmt::format("The outputs have shape {} x {}, but need a column for each class.",
                          outputs.rows(), outputs.columns()),
              "Give a lone probability p as the pair (1 - p, p), or use metrics::Evaluator.");
}

}  // namespace

void Metric::AddResults(MatrixView<const float> outputs, MatrixView<const float> targets) {
  RequireTwoClasses(outputs);
  const bool one_hot = targets.columns() == outputs.columns();
  if (targets.rows() != outputs.rows() || (!one_hot && targets.columns() != 1)) {
    throw Error(fmt::format("The outputs have shape {} x {} but the targets {} x {}.",
                            outputs.rows(), outputs.columns(), targets.rows(), targets.columns()),
                "Give one-hot targets in the outputs' shape, or one class index a row.");
  }
  std::vector<int32_t> labels(targets.rows());
  for (size_t row = 0; row < labels.size(); ++row) {
    labels[row] = one_hot ? LabelOfOneHot(targets.Row(row), row)
                          : LabelOfIndex(targets(row, 0), row, outputs.columns());
  }
  AddResults(outputs, labels);
}

void Metric::AddResults(MatrixView<const float> outputs, std::span<const int32_t> labels) {
  RequireTwoClasses(outputs);
  if (outputs.rows() == 0 && labels.empty()) return;
  PredictionSchema schema{.score_kind = ScoreKind::kRaw};
  for (size_t i = 0; i < outputs.columns(); ++i) schema.classes.push_back(std::to_string(i));
  const ScoreMatrix scores = {outputs.data(), ScoreType::kFloat32, outputs.rows(),
                              outputs.columns(), static_cast<ptrdiff_t>(outputs.stride())};
  RowVerdicts verdicts = JudgeRows({&schema, labels, scores}, {});
  batches_.push_back({std::move(verdicts.scores), std::move(verdicts.positive)});
  if (window_ > 0 && batches_.size() > window_) batches_.pop_front();
}

Outcomes Metric::CountOutcomes(double threshold) const {
  ThresholdCounter counter(std::span(&threshold, 1), ScoreType::kFloat32);
  for (const Batch& batch : batches_) counter.Add(batch.scores, batch.positive, {});
  const WeightedOutcomes counts = counter.At(threshold);
  return {std::llround(counts.true_positives), std::llround(counts.false_positives),
          std::llround(counts.true_negatives), std::llround(counts.false_negatives)};
}

}  // namespace neural::metrics
