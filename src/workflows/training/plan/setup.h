#pragma once

#include <memory>
#include <span>
#include <vector>

#include "data/raw_rows.h"
#include "data/split.h"
#include "neural/core/progress.h"
#include "neural/data/encoder.h"
#include "neural/workflows/train.h"
#include "workflows/training/rows/examine.h"

namespace neural::workflows {

// All that is settled before the first step. It views a table, which must outlive it.
struct TrainingSetup {
  const data::RawTable& table;
  RowFacts rows;
  TrainingOptions options;  // With their defaults.
  data::RowSplit split;  // An ensemble's validation rows are training rows too, of other members.
  data::Encoder encoder;
  data::Dataset training;
  data::Dataset validation;
  data::Dataset holdout;
  std::vector<float> class_weights;       // Empty without `balance`.
  std::shared_ptr<void> embedding_cache;  // With an encoder, it is in use while this lives.
  Tensor
      mirrored;  // With an encoder and `flip`: the embeddings of the training rows' mirror images.
};

// Says what the table holds, leaves it with the rows and the columns to learn from, and names the
// model in `options` if they do not.
RowFacts ExamineTable(data::RawTable& table, const TrainingFiles& files, TrainingOptions& options,
                      ThreadPool& pool, const Progress& progress);

// Draws the holdout, and then fits the encoding to the rows that are left for training. Throws
// Error where the rows or the options, which name the model, leave nothing to learn.
TrainingSetup SetUpTraining(data::RawTable& table, RowFacts rows, const TrainingOptions& options,
                            ThreadPool& pool, const Progress& progress);

// Further rows, such as a test set, in the form of the setup's own. There may be none.
data::Dataset EncodeLikeSetup(const data::RawRows& rows, const TrainingSetup& setup,
                              ThreadPool& pool, const Progress& progress);

// Throws Error if no row has the label of --other. `test` may have no rows.
void CheckOtherLabelOccurs(const TrainingSetup& setup, const data::RawRows& test);

// The weights of some of the rows, scaled to a mean of 1. Empty where all rows count alike.
std::vector<float> WeightsOfRows(const data::RawRows& all, std::span<const size_t> rows);

}  // namespace neural::workflows
