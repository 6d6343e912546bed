#include "certify/gathering/calibration.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "core/softmax.h"

namespace neural::metrics {
namespace {

using FitPoint = std::vector<double>;

// Logits further than this under the highest are masks, such as -infinity or -9999.
constexpr double kMaskedLogit = -1000;
// As if each bias, and the temperature's logarithm, had been drawn with a standard deviation of 2.
constexpr double kCalibrationPenalty = 0.25;
constexpr double kMostLogTemperature = 7;

double DotOf(const FitPoint& left, const FitPoint& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

FitPoint PlusScaled(FitPoint point, double scale, const FitPoint& more) {
  for (size_t i = 0; i < point.size(); ++i) point[i] += scale * more[i];
  return point;
}

struct PastStep {
  FitPoint move;
  FitPoint gradient_change;
};

// The two loops of L-BFGS (Nocedal 1980): the gradient, bent by the curvature of the last steps.
FitPoint UphillDirection(FitPoint direction, const std::deque<PastStep>& steps) {
  std::vector<double> shares(steps.size());
  for (size_t i = steps.size(); i-- > 0;) {
    shares[i] = DotOf(steps[i].move, direction) / DotOf(steps[i].move, steps[i].gradient_change);
    direction = PlusScaled(direction, -shares[i], steps[i].gradient_change);
  }
  const double scale = steps.empty()
                           ? 1 / std::max(1.0, std::sqrt(DotOf(direction, direction)))
                           : DotOf(steps.back().move, steps.back().gradient_change) /
                                 DotOf(steps.back().gradient_change, steps.back().gradient_change);
  for (double& value : direction) value *= scale;
  for (size_t i = 0; i < steps.size(); ++i) {
    const auto& [move, change] = steps[i];
    direction =
        PlusScaled(direction, shares[i] - DotOf(change, direction) / DotOf(move, change), move);
  }
  return direction;
}

// `loss_at(point, gradient)` returns the loss and fills in its gradient.
template <typename Loss>
FitPoint MinimiseLoss(FitPoint point, const Loss& loss_at) {
  constexpr int kMostSteps = 200;
  constexpr size_t kStepsRemembered = 10;
  FitPoint gradient;
  double loss = loss_at(point, gradient);
  std::deque<PastStep> steps;
  for (int step = 0; step < kMostSteps; ++step) {
    const FitPoint uphill = UphillDirection(gradient, steps);
    const double slope = DotOf(uphill, gradient);
    if (!(slope > 1e-10 * (1 + loss))) break;
    FitPoint next;
    FitPoint next_gradient;
    double next_loss = 0;
    for (double length = 1;; length /= 2) {
      if (length < 1e-9) return point;
      next = PlusScaled(point, -length, uphill);
      if (std::abs(next.back()) > kMostLogTemperature) continue;
      next_loss = loss_at(next, next_gradient);
      if (next_loss <= loss - 1e-4 * length * slope) break;
    }
    PastStep taken{PlusScaled(next, -1, point), PlusScaled(next_gradient, -1, gradient)};
    if (DotOf(taken.move, taken.gradient_change) > 0) steps.push_back(std::move(taken));
    if (steps.size() > kStepsRemembered) steps.pop_front();
    point = std::move(next);
    gradient = std::move(next_gradient);
    loss = next_loss;
  }
  return point;
}

}  // namespace

void CalibrationFit::Add(std::span<const double> logits, size_t label, double weight) {
  const double highest = std::ranges::max(logits);
  if (label >= classes_ || !(logits[label] - highest > kMaskedLogit)) return;
  for (const double logit : logits) {
    logits_.push_back(static_cast<float>(std::max(logit - highest, kMaskedLogit)));
  }
  labels_.push_back(label);
  weights_.push_back(weight);
}

// A point is the biases, and then the logarithm of 1 / temperature.
double CalibrationFit::LossAt(const FitPoint& point, FitPoint& gradient, ThreadPool& pool) const {
  constexpr size_t kParts = 16;  // Fixed, so that the sums are.
  const double sharpness = std::exp(point.back());
  std::vector<FitPoint> gradients(kParts, FitPoint(point.size()));
  std::vector<double> losses(kParts);
  pool.ParallelFor(kParts, [&](size_t part) {
    std::vector<double> odds(classes_);
    FitPoint sums(point.size());
    double loss = 0;
    const size_t end = labels_.size() * (part + 1) / kParts;
    for (size_t row = labels_.size() * part / kParts; row < end; ++row) {
      const float* logits = &logits_[row * classes_];
      const size_t label = labels_[row];
      for (size_t i = 0; i < classes_; ++i) odds[i] = logits[i] * sharpness + point[i];
      const size_t top = HighestOf(odds);
      const double behind = odds[top] - odds[label];
      Softmax(odds, odds);
      loss += weights_[row] * (behind - std::log(odds[top]));
      odds[label] -= 1;
      for (size_t i = 0; i < classes_; ++i) {
        sums[i] += weights_[row] * odds[i];
        sums.back() += weights_[row] * odds[i] * logits[i] * sharpness;
      }
    }
    gradients[part] = std::move(sums);
    losses[part] = loss;
  });
  gradient = PlusScaled(FitPoint(point.size()), kCalibrationPenalty, point);
  for (const FitPoint& part : gradients) gradient = PlusScaled(gradient, 1, part);
  return std::accumulate(losses.begin(), losses.end(),
                         kCalibrationPenalty * DotOf(point, point) / 2);
}

policy::Calibration CalibrationFit::Fit(ThreadPool& pool) const {
  FitPoint best = MinimiseLoss(
      FitPoint(classes_ + 1),
      [&](const FitPoint& point, FitPoint& gradient) { return LossAt(point, gradient, pool); });
  const double temperature = std::exp(-best.back());
  best.pop_back();
  return {temperature, std::move(best)};
}

}  // namespace neural::metrics
