#pragma once

#include <string>
#include <vector>

#include "neural/metrics/threshold.h"

namespace neural::report {

// What other targets give on the same rows, each list from the loosest to the strictest.
struct NearbyChoices {
  std::vector<metrics::ThresholdChoice> looser;
  std::vector<metrics::ThresholdChoice> stricter;
};

// The page that page/pages/decision.js draws.
std::string DecisionPage(const metrics::ThresholdChoice& choice, const NearbyChoices& nearby,
                         const std::string& title);

}  // namespace neural::report
