#pragma once

#include <limits>
#include <span>

#include "neural/core/matrix_view.h"

namespace neural::text {

// How far a row's highest logit lies above the mean of the next ten, or of all others if they are
// fewer. A text that fits two classes is as unsure as one that fits none, but has the longer lead.
double LeadOf(std::span<const float> logits);

// A row that falls under both of these fits no class.
struct Floor {
  double confidence = 0;
  double lead = std::numeric_limits<double>::infinity();

  bool IsAbove(std::span<const float> logits, std::span<const double> probabilities) const;
};

// The floor that about one in fifty such rows falls under, or none does if the rows are too few to
// tell. `logits` are joined, and of rows that were not trained on.
Floor FitFloor(MatrixView<const float> logits);

}  // namespace neural::text
