#pragma once

#include <cstddef>

#include "neural/metrics/curve.h"

namespace neural::report {

// The threshold of fewest digits that accepts the same rows as a point of an exact curve.
double RoundestThreshold(const metrics::Curve& curve, size_t point, ScoreType type);

}  // namespace neural::report
