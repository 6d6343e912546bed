#include "workflows/training/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "data/fit_encoder.h"
#include "neural/core/error.h"
#include "workflows/training/defaults.h"

namespace neural::workflows {
namespace {

void CheckTrainable(const data::RawTable& table, const TrainingOptions& options) {
  if (!(options.holdout >= 0 && options.holdout < 1)) {
    throw Error(fmt::format("--holdout is a share from 0 to below 1, not {}.", options.holdout));
  }
  if (options.model == Model::kCnn) throw Error("--model cnn is not available yet.");
  if (table.classes.size() < 2) {
    throw Error("All rows are of one class, so there is nothing to tell apart.",
                "Check that the right column is the label.");
  }
  if (options.model == Model::kEnsemble) throw Error("--model ensemble is not available yet.");
  if (options.augment && !table.rows.are_images()) {
    throw Error("--augment distorts grey images, and these rows are not such.",
                "Leave it out, or give an IDX folder or an integer array [rows, height, width].");
  }
}

Error TooFewRowsToTrain(size_t rows) {
  return Error(fmt::format("Of {} rows, under 2 are left to train on.", WithCommas(rows)),
               "Give more rows, lower --holdout, or do without --patience and --calibrate.");
}

std::vector<size_t> CountClassRows(const data::Dataset& rows) {
  std::vector<size_t> counts(rows.classes());
  for (const int32_t label : rows.labels()) ++counts[label];
  return counts;
}

void WarnOfUntrainedClasses(const std::vector<std::string>& classes,
                            const std::vector<size_t>& counts, const Progress& progress) {
  std::vector<std::string> untrained;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (counts[i] == 0) untrained.push_back(classes[i]);
  }
  if (untrained.empty()) return;
  progress.Note("Warning: no training row has the label " + ListOfNames(untrained) +
                ", so the model cannot learn it.");
}

// The weights of each class's rows add up to the same, and the mean weight of a row stays 1.
std::vector<float> BalancingWeights(const std::vector<size_t>& counts, size_t rows) {
  const auto present = std::ranges::count_if(counts, [](size_t count) { return count > 0; });
  std::vector<float> weights(counts.size());
  for (size_t i = 0; i < counts.size(); ++i) {
    weights[i] =
        static_cast<float>(metrics::Ratio<size_t>(rows, present * std::max<size_t>(counts[i], 1)));
  }
  return weights;
}

}  // namespace

TrainingSetup SetUpTraining(data::RawTable& table, const TrainingOptions& options,
                            const Progress& progress) {
  CheckTrainable(table, options);
  const size_t rows = table.rows.rows();
  const size_t holdout = data::ShareOfRows(options.holdout, rows);
  if (rows < holdout + 2) throw TooFewRowsToTrain(rows);
  TrainingOptions settled =
      WithDefaults(options, rows - holdout, table.rows.are_images() || table.columns_are_alike);
  const size_t validation = ValidationRows(settled, rows - holdout);
  if (rows < holdout + validation + 2) throw TooFewRowsToTrain(rows);

  const data::Split split = data::SplitRows(rows, holdout, validation, options.seed);
  const data::Encoder encoder = data::FitEncoder(table, split.training, progress);
  const data::Dataset all = data::EncodeRows(table.rows, encoder, table.classes.size());
  TrainingSetup setup{.table = table,
                      .options = std::move(settled),
                      .split = split,
                      .encoder = encoder,
                      .training = all.Subset(split.training),
                      .validation = all.Subset(split.validation),
                      .holdout = all.Subset(split.holdout)};
  const std::vector<size_t> counts = CountClassRows(setup.training);
  WarnOfUntrainedClasses(table.classes, counts, progress);
  if (options.balance) setup.class_weights = BalancingWeights(counts, setup.training.rows());
  return setup;
}

}  // namespace neural::workflows
