#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "neural/metrics/threshold.h"

// The targets that a page offers. `curve` is the evaluation's ViewCurve(), and has a point.

namespace neural::report {

// The points of the curve that meet a precision or a recall.
struct TargetPoints {
  metrics::Goal goal = metrics::Goal::kPrecision;
  double value = 0;
  std::optional<size_t> observed;
  std::optional<size_t> guaranteed;
  std::optional<int64_t> minimum_rows;  // Where there are too few to guarantee it at all.
};

// The highest precision that some threshold clearly has, beyond the luck of a few rows.
double PrecisionInReach(const metrics::Curve& curve);

// 90%, 99% and 99.9% for a model that gets that far; else round ones between what accepting every
// row gives and `reach`.
std::vector<double> HeadlinePrecisions(const metrics::Curve& curve, double reach);

TargetPoints MeetTarget(const metrics::Evaluation& evaluation, const metrics::Curve& curve,
                        metrics::Goal goal, double value);

// The guaranteed points for the precisions that a reader may type, rising. A guarantee takes longer
// the more rows it accepts, so with many rows only the rounder ones are worked out.
std::vector<TargetPoints> GuaranteesToLookUp(const metrics::Evaluation& evaluation,
                                             const metrics::Curve& curve);

}  // namespace neural::report
