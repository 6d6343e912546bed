#pragma once

#include <limits>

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

}  // namespace neural::io
