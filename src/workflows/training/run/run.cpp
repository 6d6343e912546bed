#include "workflows/training/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stored_errors.h"
#include "data/fingerprint.h"
#include "neural/core/error.h"
#include "neural/nn/simd.h"
#include "workflows/training/learners/scoring.h"
#include "workflows/training/plan/settings.h"

namespace neural::workflows {
namespace {

metrics::EvaluationOptions EvaluationOptionsOf(const TrainingOptions& options) {
  metrics::EvaluationOptions evaluation;
  for (const double threshold : options.thresholds) {
    if (!(threshold >= 0 && threshold <= 1)) {
      throw Error(fmt::format("--thresholds takes probabilities in 0..1, not {}.", threshold), {},
                  "thresholds");
    }
  }
  if (!options.thresholds.empty()) evaluation.thresholds = options.thresholds;
  return evaluation;
}

// As rows of a CSV file under its header.
void PlaceInFile(Predictions& predictions, const std::string& name) {
  predictions.source = name;
  predictions.lines.resize(predictions.labels.size());
  std::iota(predictions.lines.begin(), predictions.lines.end(), 2);
}

std::vector<size_t> AllRowsOf(const data::RawRows& rows) {
  std::vector<size_t> all(rows.rows());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

SplitSummary SummaryOfSplit(const Relations& relations) {
  SplitSummary summary{.duplicate_rows = relations.duplicates.RelatedRows()};
  for (const GroupColumn& column : relations.columns) summary.groups.push_back(column.name);
  if (relations.split_by_time()) summary.time = relations.times->column;
  return summary;
}

}  // namespace

TrainingRun::TrainingRun(const TrainingSetup& setup, const data::RawRows& test, ThreadPool& pool,
                         const Progress& progress)
    : setup_(setup),
      test_rows_(test),
      test_(EncodeLikeSetup(test, setup, pool, progress)),
      pool_(pool),
      evaluation_options_(EvaluationOptionsOf(setup.options)),
      learner_(MakeLearner(setup, pool)) {}

bool TrainingRun::finished() const {
  return epochs_.size() == *setup_.options.epochs ||
         (stops_early() && epochs_.size() - BestEpoch() >= *setup_.options.patience);
}

EpochReport TrainingRun::TrainEpoch(const Progress& progress) {
  EpochReport report{.epoch = epochs_.size() + 1, .planned_epochs = *setup_.options.epochs};
  const std::string activity = fmt::format("Epoch {}/{}", report.epoch, report.planned_epochs);
  const train::EpochResult trained =
      learner_->TrainEpoch([&](double share) { progress.Advance(activity, share); });

  EpochSummary& summary = report.summary;
  summary = {
      .loss = trained.loss, .accuracy = trained.accuracy, .train_seconds = trained.train_seconds};
  if (setup_.validation.rows() > 0) {
    summary.validation_loss = ValidationLoss(learner_->ValidationLogits(), setup_);
  }
  const bool wants_table = !setup_.options.thresholds.empty();
  if (test_.rows() > 0) {
    metrics::Evaluation evaluation = EvaluateSoFar({test_, test_rows_, AllRowsOf(test_rows_)});
    const metrics::WeightedOutcomes at_half = evaluation.At(0.5).outcomes;
    summary.test_accuracy = evaluation.accuracy;
    summary.test_precision = at_half.precision();
    summary.test_recall = at_half.recall();
    if (wants_table) report.evaluation = std::move(evaluation);
  } else if (wants_table && setup_.holdout.rows() > 0) {
    report.evaluation = EvaluateSoFar({setup_.holdout, setup_.table.rows, setup_.split.holdout});
  }
  epochs_.push_back(summary);
  if (stops_early() && BestEpoch() == epochs_.size()) learner_->Keep();
  return report;
}

std::string TrainingRun::Checkpoint(std::map<std::string, std::string> settings) {
  formats::RunRecord record{std::move(settings), std::string(nn::SimdTarget())};
  for (const EpochSummary& summary : epochs_) {
    auto& figures = record.epochs.emplace_back();
    for (const auto& [name, figure] : kEpochFigures) {
      if (std::isfinite(summary.*figure)) figures[name] = summary.*figure;
    }
  }
  record.columns = setup_.table.rules;
  // Before the first epoch the weights follow from the settings.
  if (epochs_.empty()) return formats::SerializeCheckpoint(record, {});
  return formats::SerializeCheckpoint(record, learner_->State());
}

size_t TrainingRun::StateBytes() {
  size_t floats = 0;
  for (const auto& [name, values] : learner_->State()) floats += values.rows() * values.columns();
  return floats * sizeof(float);
}

void TrainingRun::Resume(const formats::CheckpointReader& checkpoint) {
  const auto& epochs = checkpoint.record().epochs;
  if (epochs.size() > *setup_.options.epochs) throw Damaged("it has too many epochs");
  if (epochs.empty()) return;
  checkpoint.Restore(learner_->State());
  learner_->ResumeAfter(epochs.size());
  for (const auto& figures : epochs) {
    EpochSummary& summary = epochs_.emplace_back();
    for (const auto& [name, figure] : kEpochFigures) {
      if (figures.contains(name)) summary.*figure = figures.at(name);
    }
  }
}

FinishedRun TrainingRun::Finish(const std::string& holdout_name, const std::string& test_name,
                                const Progress& progress) && {
  if (stops_early()) learner_->ReturnToKept();
  const double temperature =
      *setup_.options.calibrate && learner_->needs_temperature()
          ? ChooseTemperature(learner_->ValidationLogits(), setup_, pool_, progress)
          : 1;
  nn::Classifier classifier(setup_.encoder, std::move(*learner_).Finish(progress),
                            setup_.table.classes);
  classifier.set_temperature(temperature);
  Predictions holdout =
      PredictHeldOut(classifier, setup_.table.rows, setup_.split.holdout, setup_, pool_);
  Predictions test = PredictHeldOut(classifier, test_rows_, AllRowsOf(test_rows_), setup_, pool_);
  PlaceInFile(holdout, holdout_name);
  PlaceInFile(test, test_name);

  TrainingResult result{.classifier = std::move(classifier),
                        .options = setup_.options,
                        .threads = pool_.threads(),
                        .train_rows = setup_.training.rows(),
                        .validation_rows = setup_.validation.rows(),
                        .epochs = epochs_,
                        .kept_epoch = stops_early() ? BestEpoch() : epochs_.size(),
                        .split = SummaryOfSplit(setup_.rows.relations)};
  result.classifier.set_origin({.label_column = setup_.table.label_column,
                                .table_width = setup_.table.table_width,
                                .holdout_rows = std::ssize(holdout.labels),
                                .holdout_fingerprint = data::Fingerprint(holdout),
                                .decimal_mark = setup_.table.decimal_mark,
                                .has_numbered_labels = setup_.table.has_numbered_labels,
                                .test_rows = std::ssize(test.labels),
                                .test_fingerprint = data::Fingerprint(test)});
  if (!holdout.labels.empty()) result.holdout = Evaluate(holdout);
  if (!test.labels.empty()) result.test = Evaluate(test);
  return {std::move(result), std::move(holdout), std::move(test)};
}

// Counted from 1; the earliest of equals, and 0 before the first.
size_t TrainingRun::BestEpoch() const {
  if (epochs_.empty()) return 0;
  return std::ranges::min_element(epochs_, {}, &EpochSummary::validation_loss) - epochs_.begin() +
         1;
}

metrics::Evaluation TrainingRun::EvaluateSoFar(const HeldOutRows& rows) {
  Predictions predictions =
      PredictionsOfLogits(learner_->Logits(rows), rows.encoded.labels(), setup_.table.classes);
  LabelOtherRows(rows.raw, rows.chosen, setup_, predictions);
  return Evaluate(predictions);
}

metrics::Evaluation TrainingRun::Evaluate(const Predictions& predictions) const {
  return metrics::Evaluate(predictions.Batch(), evaluation_options_, pool_);
}

}  // namespace neural::workflows
