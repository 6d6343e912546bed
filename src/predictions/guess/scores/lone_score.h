#pragma once

#include <optional>
#include <string>

#include "predictions/guess/prediction_column.h"

namespace neural::io {

// The one score beside `prediction`, which may be null; or null where there is none.
Finding<const ColumnFacts*> FindLoneScore(const Clues& clues, const FoundTruth& truth,
                                          const ColumnFacts* prediction);

// The class of --positive; or else 1, true or yes, where the only other class is its opposite or
// -1.
std::optional<std::string> ExpectedPositive(const Clues& clues, const FoundTruth& truth,
                                            const ClassTable& classes);

// Whether a score beside a prediction is the confidence in it, or the score of one class.
struct ScoreOwner {
  std::optional<std::string> name;  // Unset where it is the confidence in the prediction.
  bool by_cut = false;              // A cut on the score gives the prediction in every row.
};
Finding<ScoreOwner> FindScoreOwner(const Clues& clues, const FoundTruth& truth,
                                   const ColumnFacts& score, const Answers& answers);

}  // namespace neural::io
