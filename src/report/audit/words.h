#pragma once

#include <array>
#include <string>
#include <vector>

#include "neural/metrics/audit.h"

// An audit in plain words, for the screen, the JSON and the page alike. Each text is one line.
namespace neural::report {

// The values of `apply --audit` for which a plan is spelled out.
inline constexpr std::array kPlannedShares = {0.01, 0.02, 0.05, 0.1, 0.25, 1.0};

// "accept", "reject" or "all".
const char* SideName(metrics::Side side);

// `the accepted rows of "shirt"`.
std::string WatchedRows(const metrics::WatchedPromise& promise);

// Whether the policy has slices or two sides, so that its promises are listed one by one.
bool ListsPromises(const metrics::Audit& audit);

// Those with an alarm first, the earliest on top; then those in doubt; then by falling evidence.
std::vector<const metrics::PromiseAudit*> WorstFirst(const metrics::Audit& audit);

std::string AuditHeadline(const metrics::Audit& audit);

// What fell and when, or what it means that nothing has.
std::string AuditExplanation(const metrics::Audit& audit);

// What to do after an alarm, or where the audit cannot tell. Otherwise empty.
std::string AuditAdvice(const metrics::Audit& audit);

// Empty where coverage is not watched, or there are no rows.
std::string CoverageExplanation(const metrics::Audit& audit);

// The audit must have a plan.
std::string PlanExplanation(const metrics::Audit& audit);

// Two digits of an estimate: 12,345 as "12,000".
std::string RoughCount(double count);

}  // namespace neural::report
