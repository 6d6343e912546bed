#include "audit/promise_watch.h"

#include <algorithm>
#include <utility>

namespace neural::metrics {

PromiseWatch::PromiseWatch(WatchedPromise promise, double risk, bool watches_coverage)
    : alarm_evidence_(1 / risk), errors_(1 - promise.target) {
  if (watches_coverage && promise.certified_decided > 0) {
    coverage_.emplace(promise.certified_rows, promise.certified_decided, risk);
    audit_.expected_coverage = coverage_->expected();
  }
  audit_.promise = std::move(promise);
}

void PromiseWatch::Add(const PromiseStanding& batch, const std::function<LogPlace()>& place) {
  if (coverage_ && !audit_.coverage_warning) WatchCoverage(batch, place);
  if (batch.checked > 0 && !audit_.alarm) ExtendRuns(batch, place);

  PromiseStanding& standing = audit_.standing;
  standing.rows += batch.rows;
  standing.decided += batch.decided;
  if (batch.checked == 0) return;
  standing.checked += batch.checked;
  standing.wrong += batch.wrong;
  standing.evidence = errors_.Add(batch.checked, batch.wrong);
  if (standing.evidence >= alarm_evidence_ && !audit_.alarm) {
    const WinningRun& best = *std::ranges::max_element(runs_, {}, &WinningRun::log_gain);
    audit_.alarm = Alarm{place(), standing, best.first, best.before};
  }
}

void PromiseWatch::ExtendRuns(const PromiseStanding& batch,
                              const std::function<LogPlace()>& place) {
  const RateMonitor::PerBet gains = errors_.LogGains(batch.checked, batch.wrong);
  std::optional<LogPlace> here;
  for (size_t bet = 0; bet < runs_.size(); ++bet) {
    WinningRun& run = runs_[bet];
    if (gains[bet] > 0 && run.log_gain == 0) {
      if (!here) here = place();
      run.first = *here;
      run.before = audit_.standing;
    }
    run.log_gain = std::max(0.0, run.log_gain + gains[bet]);
  }
}

void PromiseWatch::WatchCoverage(const PromiseStanding& batch,
                                 const std::function<LogPlace()>& place) {
  const CoverageMonitor::Change change = coverage_->Add(batch.rows, batch.decided);
  if (change == CoverageMonitor::Change::kNone) return;
  audit_.coverage_warning = CoverageWarning{change == CoverageMonitor::Change::kFell, place()};
}

}  // namespace neural::metrics
