#include "workflows/training/plan/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "data/row_weights.h"
#include "model/encoders/embedded_columns.h"
#include "model/fit_encoder.h"
#include "neural/core/error.h"
#include "workflows/training/plan/defaults.h"
#include "workflows/training/plan/encoders.h"
#include "workflows/training/plan/mirrored_embeddings.h"
#include "workflows/training/plan/mirroring.h"
#include "workflows/training/plan/notes.h"
#include "workflows/training/plan/pictures.h"
#include "workflows/training/plan/splits.h"
#include "workflows/training/plan/texts.h"

namespace neural::workflows {
namespace {

constexpr size_t kMostMembers = 32;

void CheckTrainable(const data::RawTable& table, const TrainingOptions& options) {
  if (const double holdout = options.holdout.value_or(0); !(holdout >= 0 && holdout < 1)) {
    throw Error(fmt::format("--holdout is a share from 0 to below 1, not {}.", holdout), {},
                "holdout");
  }
  if (table.classes.size() < 2) {
    throw Error("All rows are of one class, so there is nothing to tell apart.",
                "Check that the right column is the label.");
  }
}

void CheckEnsemble(const data::RawTable& table, const TrainingOptions& options) {
  if (options.model != Model::kEnsemble) {
    if (options.members.value_or(1) == 1) return;
    throw Error("Only an ensemble has members.", "Add --model ensemble, or leave out --members.",
                "model");
  }
  if (table.rows.are_images() || table.columns_are_alike) {
    throw Error("--model ensemble is for tables, and these rows are images.",
                "Use --model cnn or --model mlp.", "model");
  }
  if (const size_t members = options.members.value_or(1); members == 0 || members > kMostMembers) {
    throw Error(fmt::format("An ensemble has 1 to {} members, not {}.", kMostMembers, members));
  }
  if (options.hidden && options.hidden->empty()) {
    throw Error("The members of an ensemble need a hidden layer.", "Give --hidden a width.",
                "hidden");
  }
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

}  // namespace

RowFacts ExamineTable(data::RawTable& table, const TrainingFiles& files, TrainingOptions& options,
                      ThreadPool& pool, const Progress& progress) {
  data::SettleWeights(table);
  NoteTable(table, progress);
  if (!options.model) options.model = DefaultModel(table, options);
  SettleTexts(table, files, options, progress);
  return ExamineColumns(table, files, options, pool, progress);
}

TrainingSetup SetUpTraining(data::RawTable& table, RowFacts rows, const TrainingOptions& options,
                            ThreadPool& pool, const Progress& progress) {
  TrainingOptions settled = options;
  const auto pretrained = OpenEncoderOfRun(table, settled, progress);
  SettlePictures(table, settled);
  if (options.other) rows.other = TakeOutOtherLabel(table, *options.other);
  CheckTrainable(table, options);
  CheckEnsemble(table, options);
  SuggestEncoder(table, options, progress);
  rows.relations.duplicates = options.independent ? data::Groups(table.rows.rows())
                                                  : FindDuplicates(table, table.rows, pool);
  SplitPlanner planner(table.rows, rows.relations, settled, progress);
  settled.holdout = planner.holdout();
  const std::vector<size_t>& rows_left = planner.rows_left();
  if (settled.model == Model::kCnn) FillCnnDefaults(settled, table, rows_left.size());
  if (pretrained && table.rows.are_images()) FillPictureHeadDefaults(settled, rows_left.size());
  if (!settled.flip && IsWorthMirroring(table, settled)) {
    settled.flip = MirroringIsHarmless(table.rows.images, rows_left, planner.groups(), options.seed,
                                       pool, progress);
    if (!*settled.flip) {
      progress.Note(
          "A trial did not show that the pictures keep their class in a mirror, so they are not "
          "mirrored (--flip).");
    }
  }
  settled = WithDefaults(settled, rows_left.size(), table.classes.size(),
                         table.rows.are_images() || table.columns_are_alike);
  const data::RowSplit split = std::move(planner).Finish(settled);
  NoteSmallHoldout(split.holdout, rows.relations, settled, progress);
  Tensor embeddings;
  data::EncodingOptions encoding{.validation = split.validation,
                                 .pool = &pool,
                                 .pretrained = pretrained,
                                 .embeddings = &embeddings};
  if (settled.model == Model::kEnsemble || settled.model == Model::kText) {
    encoding.encoding = data::Encoding::kRamped;
  }
  if (pretrained && !table.rows.files.empty()) {
    const size_t side = pretrained->identity().picture_side;
    encoding.picture_shape = {side, side, 3};
  }
  const std::shared_ptr<void> cache = pretrained ? pretrained->UseCache(progress) : nullptr;
  data::Encoder encoder = data::FitEncoder(table, split.training, progress, encoding);
  const data::Dataset all =
      pretrained
          ? DatasetOfEmbeddings(std::move(embeddings), table.rows, encoder, table.classes.size())
          : data::EncodeRows(table.rows, encoder, table.classes.size());
  TrainingSetup setup{.table = table,
                      .rows = std::move(rows),
                      .options = std::move(settled),
                      .split = split,
                      .encoder = encoder,
                      .training = all.Subset(split.training),
                      .validation = all.Subset(split.validation),
                      .holdout = all.Subset(split.holdout),
                      .embedding_cache = cache};
  if (pretrained && table.rows.are_images())
    SettleMirroredEmbeddings(setup, options.flip, pool, progress);
  const std::vector<double> counts = CountClassRows(setup);
  WarnOfUntrainedClasses(table.classes, counts, progress);
  if (options.balance) setup.class_weights = BalancingWeights(counts, setup.training.rows());
  return setup;
}

data::Dataset EncodeLikeSetup(const data::RawRows& rows, const TrainingSetup& setup,
                              ThreadPool& pool, const Progress& progress) {
  if (rows.rows() == 0) return {};
  const data::Encoder& encoder = setup.encoder;
  const size_t classes = setup.table.classes.size();
  if (encoder.embedding_width() == 0) return data::EncodeRows(rows, encoder, classes);
  return DatasetOfEmbeddings(data::EmbedRawRows(encoder, rows, pool, progress), rows, encoder,
                             classes);
}

void CheckOtherLabelOccurs(const TrainingSetup& setup, const data::RawRows& test) {
  if (!setup.rows.other || std::ranges::count(setup.table.rows.fits_no_class, 1) > 0 ||
      std::ranges::count(test.fits_no_class, 1) > 0) {
    return;
  }
  throw Error(fmt::format("No row has the label {}.", Quoted(setup.rows.other->name())),
              fmt::format("Give --other one of {}.", ListOfNames(setup.table.classes)), "other");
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
