#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "report/json/json.h"
#include "report/page/offered_targets.h"
#include "report/page/score_axis.h"

namespace neural::report {

// The thresholds at which a page's control stops. Evaluating at one gives the outcomes beside it.
class Stops {
 public:
  // About 2,000 along `curve`, which is the evaluation's ViewCurve() and has a point. They include
  // round thresholds, the evaluation's own, and those that meet each of `precisions`.
  Stops(const metrics::Evaluation& evaluation, const metrics::Curve& curve, const ScoreAxis& axis,
        std::span<const double> precisions);

  // From the highest down.
  std::vector<double> Thresholds() const;

  // Counted from the lowest. `threshold` is one of the stops.
  size_t IndexOf(double threshold) const;

  // Where the control stands at first.
  double start() const { return start_; }

  // Adds the stops, the targets that point at them, the slider's ticks and its start.
  void AddTo(Json& model) const;

 private:
  double ThresholdOf(size_t point) const;
  void AddPoint(std::optional<size_t> point);
  double ChooseStart() const;
  Json TargetsJson(const std::vector<TargetPoints>& targets) const;

  const metrics::Evaluation& evaluation_;
  const metrics::Curve& curve_;
  std::map<double, metrics::WeightedOutcomes> outcomes_;
  std::vector<double> fitted_;
  std::vector<TargetPoints> headline_;
  std::vector<TargetPoints> to_look_up_;
  double start_ = 0;
};

// Of the evaluation's own thresholds, a page takes no more than this.
inline constexpr size_t kMostNamedStops = 1000;

}  // namespace neural::report
