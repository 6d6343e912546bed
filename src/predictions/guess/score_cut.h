#pragma once

#include <cstdint>
#include <span>

#include "predictions/bind/score_cut.h"
#include "predictions/guess/sample.h"

namespace neural::io {

// How the scores fall on the rows whose class is `above` and on the others. Missing rows do not
// count.
ScoreCut CutOf(std::span<const double> scores, std::span<const int32_t> classes, int32_t above);

// Whether the scores give these labels in every row: by a cut on one, or by the highest of several.
bool FollowsFromScores(const Sample& sample, const Columns& scores, const LabelColumn& labels);

}  // namespace neural::io
