#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "neural/metrics/evaluation.h"
#include "report/score_axis.h"

namespace neural::report {

// The lowest thresholds that meet a precision. Each is one of the stops.
struct PrecisionStops {
  double precision = 0;
  std::optional<double> observed;
  std::optional<double> certified;
  std::optional<int64_t> minimum_rows;  // Where there are too few to certify it at all.
};

// The thresholds at which a page's control stops. Evaluating at one gives the outcomes beside it.
struct Stops {
  std::map<double, metrics::WeightedOutcomes> outcomes;
  std::vector<PrecisionStops> targets;
};

// About 2,000 stops along `curve`, which is the evaluation's ViewCurve() and has a point. They
// include the evaluation's own thresholds and those that meet each of `precisions`.
Stops ChooseStops(const metrics::Evaluation& evaluation, const metrics::Curve& curve,
                  const ScoreAxis& axis, std::span<const double> precisions);

}  // namespace neural::report
