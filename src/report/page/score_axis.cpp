#include "report/page/score_axis.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/score_type.h"

namespace neural::report {
namespace {

// About as many nines as a float32 can hold.
constexpr double kMostNines = 7;

double DecimalLogOdds(double probability) {
  const double within = std::clamp(probability, 0.0, 1.0);
  return std::clamp(std::log10(within) - std::log10(1 - within), -kMostNines, kMostNines);
}

// The positives and negatives that a threshold accepts.
metrics::WeightedOutcomes AcceptedFrom(const metrics::Curve& curve, double threshold) {
  const auto end = std::ranges::upper_bound(curve.thresholds, threshold, std::greater());
  if (end == curve.thresholds.begin()) return {};
  return curve.At(end - curve.thresholds.begin() - 1);
}

bool PilesUpAtTheEnds(const metrics::Curve& curve) {
  const double between =
      AcceptedFrom(curve, 0.01).accepted() - AcceptedFrom(curve, 0.99).accepted();
  return between < 0.6 * (curve.positives() + curve.negatives());
}

ScoreAxis AxisOfRawScores(const std::vector<double>& falling) {
  const auto finite = [](double score) { return std::isfinite(score); };
  const auto highest = std::ranges::find_if(falling, finite);
  if (highest == falling.end()) return {};
  const double lowest = *std::find_if(falling.rbegin(), falling.rend(), finite);
  const double margin = lowest == *highest ? std::max(std::abs(lowest) / 2, 1.0) : 0;
  return {false, lowest - margin, *highest + margin};
}

}  // namespace

ScoreAxis ScoreAxis::For(const metrics::Curve& curve, ScoreKind kind) {
  if (kind == ScoreKind::kRaw) return AxisOfRawScores(curve.thresholds);
  const double lowest = curve.thresholds.back();
  const double highest = curve.thresholds.front();
  if (!PilesUpAtTheEnds(curve)) {
    return {false, lowest >= 0.5 ? 0.5 : 0, highest > 0.8 ? 1 : std::floor(highest * 10 + 1) / 10};
  }
  const double lower = std::min(std::floor(DecimalLogOdds(lowest)), 0.0);
  return {true, lower, std::max(std::ceil(DecimalLogOdds(highest)), lower + 1)};
}

double ScoreAxis::ShareOf(double score) const {
  const double position = stretched ? DecimalLogOdds(score) : score;
  // In halves, since raw scores may span more than the largest double.
  return std::clamp((position / 2 - lower / 2) / (upper / 2 - lower / 2), 0.0, 1.0);
}

double ScoreAxis::ScoreAt(double share) const {
  const double position = std::lerp(lower, upper, share);
  return stretched ? 1 / (1 + std::pow(10.0, -position)) : position;
}

ScoreHistogram CountAlong(const ScoreAxis& axis, size_t bins, const metrics::Curve& curve,
                          ScoreType type) {
  ScoreHistogram histogram;
  metrics::WeightedOutcomes from_here = curve.At(curve.size() - 1);
  for (size_t next = 1; next <= bins; ++next) {
    const double edge = RoundTo(type, axis.ScoreAt(metrics::Ratio(next, bins)));
    const auto from_next = next == bins ? metrics::WeightedOutcomes() : AcceptedFrom(curve, edge);
    histogram.positives.push_back(from_here.true_positives - from_next.true_positives);
    histogram.negatives.push_back(from_here.false_positives - from_next.false_positives);
    from_here = from_next;
  }
  return histogram;
}

}  // namespace neural::report
