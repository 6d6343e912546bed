#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/file/checkpoint.h"
#include "neural/core/predictions.h"
#include "neural/metrics/evaluator.h"
#include "workflows/training/learners/learner.h"
#include "workflows/training/plan/setup.h"

namespace neural::workflows {

// The figures of an epoch, under their names in JSON and in checkpoints.
inline constexpr std::array<std::pair<const char*, double EpochSummary::*>, 7> kEpochFigures = {{
    {"loss", &EpochSummary::loss},
    {"accuracy", &EpochSummary::accuracy},
    {"train_seconds", &EpochSummary::train_seconds},
    {"validation_loss", &EpochSummary::validation_loss},
    {"test_accuracy", &EpochSummary::test_accuracy},
    {"test_precision", &EpochSummary::test_precision},
    {"test_recall", &EpochSummary::test_recall},
}};

// A finished run, with the predictions behind its two evaluations.
struct FinishedRun {
  TrainingResult result;
  Predictions holdout;
  Predictions test;
};

// Carries out a setup epoch by epoch, with early stopping and the temperature. It touches no file.
class TrainingRun {
 public:
  // `test` may have no rows. All three must outlive the run.
  TrainingRun(const TrainingSetup& setup, const data::RawRows& test, ThreadPool& pool,
              const Progress& progress);

  bool finished() const;
  EpochReport TrainEpoch(const Progress& progress);

  // The bytes of a checkpoint, and going on from one that was made with the same setup.
  std::string Checkpoint(std::map<std::string, std::string> settings);
  void Resume(const formats::CheckpointReader& checkpoint);
  size_t StateBytes();  // About those of a checkpoint after the first epoch.

  // The two names are where mistakes will be said to stand, by their line in a CSV file.
  FinishedRun Finish(const std::string& holdout_name, const std::string& test_name,
                     const Progress& progress) &&;

 private:
  bool stops_early() const { return *setup_.options.patience > 0; }
  size_t BestEpoch() const;
  metrics::Evaluation EvaluateSoFar(const HeldOutRows& rows);
  metrics::Evaluation Evaluate(const Predictions& predictions) const;

  const TrainingSetup& setup_;
  const data::RawRows& test_rows_;
  data::Dataset test_;
  ThreadPool& pool_;
  metrics::EvaluationOptions evaluation_options_;
  std::unique_ptr<Learner> learner_;
  std::vector<EpochSummary> epochs_;
};

}  // namespace neural::workflows
