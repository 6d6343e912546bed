#include "policy/audit_sample.h"

#include <fmt/format.h>

#include "neural/core/error.h"

namespace neural::policy {

AuditSample::AuditSample(const Policy& policy, double share, uint64_t seed)
    : share_(share), seed_(seed) {
  if (policy.split == Split::kTag) {
    throw Error("A policy for tags cannot be audited, so no rows are marked.",
                "Leave out --audit.");
  }
  if (!(share >= 0 && share <= 1)) {
    throw Error(fmt::format("The share of rows to check is {}, not between 0 and 1.", share),
                "Give --audit a share, such as 0.02.");
  }
}

}  // namespace neural::policy
