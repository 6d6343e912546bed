#include "workflows/training/plan/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "model/fit_encoder.h"
#include "neural/core/error.h"
#include "workflows/training/plan/defaults.h"
#include "workflows/training/plan/pictures.h"

namespace neural::workflows {
namespace {

constexpr size_t kMostMembers = 32;

void CheckTrainable(const data::RawTable& table, const TrainingOptions& options) {
  if (!(options.holdout >= 0 && options.holdout < 1)) {
    throw Error(fmt::format("--holdout is a share from 0 to below 1, not {}.", options.holdout));
  }
  if (table.classes.size() < 2) {
    throw Error("All rows are of one class, so there is nothing to tell apart.",
                "Check that the right column is the label.");
  }
}

void CheckEnsemble(const data::RawTable& table, const TrainingOptions& options) {
  if (options.model != Model::kEnsemble) {
    if (options.members.value_or(1) == 1) return;
    throw Error("Only an ensemble has members.", "Add --model ensemble, or leave out --members.");
  }
  if (table.rows.are_images() || table.columns_are_alike) {
    throw Error("--model ensemble is for tables, and these rows are images.",
                "Use --model cnn or --model mlp.");
  }
  if (const size_t members = options.members.value_or(1); members == 0 || members > kMostMembers) {
    throw Error(fmt::format("An ensemble has 1 to {} members, not {}.", kMostMembers, members));
  }
  if (options.hidden && options.hidden->empty()) {
    throw Error("The members of an ensemble need a hidden layer.", "Give --hidden a width.");
  }
}

Error TooFewRowsToTrain(size_t rows) {
  return Error(fmt::format("Of {} rows, under 2 are left to train on.", WithCommas(rows)),
               "Give more rows, lower --holdout, or do without --patience and --calibrate.");
}

// How many training rows each class has, counted by their weights.
std::vector<double> CountClassRows(const TrainingSetup& setup) {
  const std::vector<float> weights = WeightsOfRows(setup.table.rows, setup.split.training);
  std::vector<double> counts(setup.training.classes());
  for (size_t row = 0; row < setup.training.rows(); ++row) {
    counts[setup.training.labels()[row]] += weights.empty() ? 1 : weights[row];
  }
  return counts;
}

void WarnOfUntrainedClasses(const std::vector<std::string>& classes,
                            const std::vector<double>& counts, const Progress& progress) {
  std::vector<std::string> untrained;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (counts[i] == 0) untrained.push_back(classes[i]);
  }
  if (untrained.empty()) return;
  progress.Note("Warning: no training row has the label " + ListOfNames(untrained) +
                ", so the model cannot learn it.");
}

// The weights of each class's rows add up to the same, and the mean weight of a row stays 1.
std::vector<float> BalancingWeights(const std::vector<double>& counts, size_t rows) {
  const auto present = std::ranges::count_if(counts, [](double count) { return count > 0; });
  std::vector<float> weights(counts.size());
  for (size_t i = 0; i < counts.size(); ++i) {
    weights[i] = static_cast<float>(static_cast<double>(rows) / (static_cast<double>(present) *
                                                                 (counts[i] > 0 ? counts[i] : 1)));
  }
  return weights;
}

data::RowSplit DrawSplit(size_t rows, size_t holdout, const TrainingOptions& options) {
  const size_t validation = ValidationRows(options, rows - holdout);
  const size_t left_out_by_a_member = (validation + *options.members - 1) / *options.members;
  if (rows < holdout + left_out_by_a_member + 2) throw TooFewRowsToTrain(rows);
  data::RowSplit split = data::SplitRows(rows, holdout, validation, options.seed);
  if (options.model == Model::kEnsemble) {
    split.training = data::SplitRows(rows, holdout, 0, options.seed).training;
  }
  return split;
}

}  // namespace

TrainingSetup SetUpTraining(data::RawTable& table, const TrainingOptions& options,
                            const Progress& progress) {
  CheckTrainable(table, options);
  SettlePictures(table, options);
  CheckEnsemble(table, options);
  const size_t rows = table.rows.rows();
  const size_t holdout = data::ShareOfRows(options.holdout, rows);
  if (rows < holdout + 2) throw TooFewRowsToTrain(rows);
  TrainingOptions settled = options;
  if (options.model == Model::kCnn) FillCnnDefaults(settled, table, rows - holdout);
  settled = WithDefaults(settled, rows - holdout, table.classes.size(),
                         table.rows.are_images() || table.columns_are_alike);
  const data::RowSplit split = DrawSplit(rows, holdout, settled);
  data::EncodingOptions encoding{.validation = split.validation};
  if (settled.model == Model::kEnsemble) encoding.encoding = data::Encoding::kRamped;
  const data::Encoder encoder = data::FitEncoder(table, split.training, progress, encoding);
  const data::Dataset all = data::EncodeRows(table.rows, encoder, table.classes.size());
  TrainingSetup setup{.table = table,
                      .options = std::move(settled),
                      .split = split,
                      .encoder = encoder,
                      .training = all.Subset(split.training),
                      .validation = all.Subset(split.validation),
                      .holdout = all.Subset(split.holdout)};
  const std::vector<double> counts = CountClassRows(setup);
  WarnOfUntrainedClasses(table.classes, counts, progress);
  if (options.balance) setup.class_weights = BalancingWeights(counts, setup.training.rows());
  return setup;
}

std::vector<float> WeightsOfRows(const data::RawRows& all, std::span<const size_t> rows) {
  if (all.weights.empty()) return {};
  double mean = 0;
  for (const size_t row : rows) mean += all.weights[row] / static_cast<double>(rows.size());
  std::vector<float> weights;
  weights.reserve(rows.size());
  for (const size_t row : rows) weights.push_back(static_cast<float>(all.weights[row] / mean));
  return weights;
}

}  // namespace neural::workflows
