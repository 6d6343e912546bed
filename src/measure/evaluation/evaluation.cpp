#include "neural/metrics/evaluation.h"

#include <fmt/format.h>

#include <cmath>

#include "core/score_type.h"
#include "measure/rows/form.h"
#include "measure/tally/curve_tally.h"
#include "measure/tally/threshold_counter.h"

namespace neural::metrics {

bool Evaluation::has_scores() const { return rankings && rankings->size() > 0; }

ThresholdFigures Evaluation::At(double threshold) const {
  if (!has_scores()) throw Error("These predictions have no scores, so no threshold applies.");
  if (std::isnan(threshold)) throw Error("The threshold is NaN.");
  CheckThreshold(threshold, score_kind);
  for (const ThresholdFigures& counted : thresholds) {
    if (counted.threshold == threshold) return counted;
  }
  if (bounded) {
    throw Error(fmt::format("A bounded evaluation has no exact counts at {}.", threshold),
                "Name that threshold in advance, among its thresholds.");
  }
  const double rounded = RoundTo(score_type, threshold);
  return DescribeThreshold(threshold, rankings->view_by_score().CountAt(rounded), weighted_rows);
}

Curve Evaluation::ViewCurve() const { return rankings ? rankings->ViewCurve() : Curve(); }

Curve Evaluation::ClassCurve(size_t index) const {
  return rankings ? rankings->ClassCurve(index) : Curve();
}

}  // namespace neural::metrics
