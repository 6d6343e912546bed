#include "neural/workflows/decision_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "report/page/decision_page.h"

namespace neural::workflows {
namespace {

constexpr std::array kRoundTargets = {0.01, 0.02,  0.05,  0.1,   0.2,    0.3,    0.4,    0.5,
                                      0.6,  0.7,   0.8,   0.85,  0.9,    0.95,   0.97,   0.98,
                                      0.99, 0.995, 0.998, 0.999, 0.9995, 0.9999, 0.99999};

// The round target that lies `steps` above `value`, or below it where `steps` is negative.
std::optional<double> RoundTargetNear(double value, int steps) {
  const auto [below, above] = std::ranges::equal_range(kRoundTargets, value);
  const auto index =
      steps < 0 ? below - kRoundTargets.begin() + steps : above - kRoundTargets.begin() + steps - 1;
  if (index < 0 || index >= std::ssize(kRoundTargets)) return std::nullopt;
  return kRoundTargets[index];
}

// Both sides of a triage move together. The best F1 and the least cost have no stricter form, and
// are set beside targets of precision near the one that they reach.
std::optional<metrics::ThresholdTarget> NearbyTarget(const metrics::ThresholdChoice& choice,
                                                     int steps) {
  metrics::ThresholdTarget target = choice.target;
  target.advise = false;
  if (!target.has_value()) {
    if (!choice.met()) return std::nullopt;
    target.goal = metrics::Goal::kPrecision;
    target.value = choice.outcomes.precision();
    target.empirical = choice.weighted_rows;
  }
  const auto value = RoundTargetNear(target.value, steps);
  if (!value) return std::nullopt;
  target.value = *value;
  if (auto& reject = target.reject) {
    reject->value = RoundTargetNear(reject->value, steps).value_or(reject->value);
  }
  return target;
}

}  // namespace

std::string DecisionReport(const metrics::ThresholdChoice& choice, metrics::Certifier& certifier,
                           const std::string& title, ThreadPool& pool) {
  report::NearbyChoices nearby;
  for (const int steps : {-2, -1, 1, 2}) {
    if (const auto target = NearbyTarget(choice, steps)) {
      (steps < 0 ? nearby.looser : nearby.stricter).push_back(certifier.Certify(*target, pool));
    }
  }
  return report::DecisionPage(choice, nearby, title);
}

}  // namespace neural::workflows
