#pragma once

#include "neural/io/prediction_reader.h"
#include "neural/policy/policy.h"
#include "neural/workflows/row_reader.h"

namespace neural::workflows {

// Streams predictions as the policy needs them: its columns, classes, slices and kind of score,
// wherever `input` does not say otherwise. Throws Error, with the file, for rows that do not fit
// it.
void ReadForPolicy(const policy::Policy& policy, const RowReader& read,
                   const io::InputOptions& input, const BatchConsumer& consume);

// The two steps of the function above: choose how to read, and check each batch. `kind_is_in_doubt`
// means that no flag said whether scores are logits, raw or probabilities.
io::InputOptions InputForPolicy(const policy::Policy& policy, io::InputOptions input);
void CheckRowsFit(const policy::Policy& policy, const PredictionBatch& batch,
                  bool kind_is_in_doubt);

}  // namespace neural::workflows
