#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "neural/metrics/curve.h"

namespace neural::report {

// Up to `most` (2 or more) of the indices below `size`, rising, with the first and the last. They
// are evenly spaced in `progress`, which must not fall as the index rises.
std::vector<size_t> SpreadPoints(size_t size, size_t most,
                                 const std::function<double(size_t)>& progress);

struct RecallAndPrecision {
  double recall;
  double precision;
};

// Up to `most` points that give the precision-recall curve its shape, by rising recall. Empty
// where no row is positive.
std::vector<RecallAndPrecision> SamplePrecisionRecall(const metrics::Curve& curve, size_t most);

}  // namespace neural::report
