#include "audit/coverage_monitor.h"

#include <algorithm>
#include <cmath>

namespace neural::metrics {

// Half of the risk goes to the range, and a quarter to each direction. The range is that of
// Dvoretzky, Kiefer and Wolfowitz, which holds at every threshold at once, and so at a chosen one.
CoverageMonitor::CoverageMonitor(int64_t rows, int64_t decided, double risk, double group_size)
    : warning_evidence_(4 / risk) {
  const double share = Ratio(decided, rows);
  const double slack = std::sqrt(group_size * std::log(4 / risk) / (2 * static_cast<double>(rows)));
  expected_ = {std::max(0.0, share - slack), std::min(1.0, share + slack)};
  if (expected_.lower > 0) undecided_.emplace(1 - expected_.lower, 0, group_size);
  if (expected_.upper < 1) decided_.emplace(expected_.upper, 0, group_size);
}

CoverageMonitor::Change CoverageMonitor::Add(int64_t rows, int64_t decided) {
  const bool fell = undecided_ && undecided_->Add(rows, rows - decided) >= warning_evidence_;
  const bool rose = decided_ && decided_->Add(rows, decided) >= warning_evidence_;
  if (fell) return Change::kFell;
  return rose ? Change::kRose : Change::kNone;
}

}  // namespace neural::metrics
