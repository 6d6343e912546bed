#pragma once

#include "predictions/guess/clues.h"

// Finds the columns of a stored schema in other rows. All throw Undecided, naming the flag to give,
// where they are absent: no other column is ever taken in their place.
namespace neural::io {

// Those of --scores, or else those of the stored names. Where either side has no names, those that
// can be nothing but the scores.
Columns FindStoredScores(const Clues& clues, const PredictionSchema& stored);

const ColumnFacts& FindStoredPrediction(const Clues& clues, const PredictionSchema& stored);

}  // namespace neural::io
