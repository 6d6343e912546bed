#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "predictions/guess/sample.h"

namespace neural::io {

// A lone score is one class's own if the prediction is that class above some cut.
struct ScoreCut {
  double highest_below = -std::numeric_limits<double>::infinity();
  double lowest_above = std::numeric_limits<double>::infinity();

  void Add(double score, bool above) {
    if (above && score < lowest_above) lowest_above = score;
    if (!above && score > highest_below) highest_below = score;
  }
  // Rounded scores may tie at the cut.
  bool holds() const { return highest_below <= lowest_above; }
};

// How the scores fall on the rows whose class is `above` and on the others. Missing rows do not
// count.
ScoreCut CutOf(std::span<const double> scores, std::span<const int32_t> classes, int32_t above);

// Whether the scores give these labels in every row: by a cut on one, or by the highest of several.
bool FollowsFromScores(const Sample& sample, const Columns& scores, const LabelColumn& labels);

}  // namespace neural::io
