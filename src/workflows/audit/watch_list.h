#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "neural/metrics/audit.h"
#include "neural/policy/policy.h"

namespace neural::workflows {

// The promises of a policy that labels of decided rows can test.
struct WatchList {
  // Throws Error, with the reason, where there are none.
  explicit WatchList(const policy::Policy& policy);

  std::vector<metrics::WatchedPromise> promises;
  // For each rule, and its accepted (or all) and its rejected rows, an index into `promises`, or
  // -1.
  std::vector<std::array<int32_t, 2>> of_rule;
  std::vector<std::string> warnings;  // About what is not watched.
};

}  // namespace neural::workflows
