#pragma once

#include <string>

#include "neural/core/predictions.h"

namespace neural::metrics {

// Whether the labels are classes. Otherwise they say which answers were right, which two models may
// well differ in.
inline bool HasTrueClasses(const PredictionBatch& batch) {
  return batch.schema->layout != Layout::kCorrectness;
}

// Where just one of the two tells only its scored class from the rest, that class; else null.
const std::string* OnlySharedClass(const PredictionSchema& a, const PredictionSchema& b);

// Throws Error, naming the first line that differs, unless all that both tell about their rows
// agrees: how many there are, their labels, their weights, and which were skipped.
void CheckSameRows(const PredictionBatch& a, const PredictionBatch& b);

}  // namespace neural::metrics
