#pragma once

#include <vector>

#include "neural/metrics/audit.h"

namespace neural::metrics {

// Throws Error unless `precision` is below the target of some promise.
void RequireFall(const std::vector<WatchedPromise>& promises, double precision);

// Simulates, with fixed seeds, falls to `options.detect` that begin where the audit's log ends.
DetectionPlan PlanDetection(const Audit& audit, const AuditOptions& options);

}  // namespace neural::metrics
