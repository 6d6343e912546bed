#include "audit/promise_watch.h"

#include <algorithm>
#include <utility>

namespace neural::metrics {

void AddCounts(const PromiseStanding& more, PromiseStanding& sum) {
  sum.rows += more.rows;
  sum.decided += more.decided;
  sum.checked += more.checked;
  sum.wrong += more.wrong;
  sum.awaited += more.awaited;
}

PromiseWatch::PromiseWatch(WatchedPromise promise, double risk, int64_t wait,
                           std::optional<double> group_size)
    : alarm_evidence_(1 / risk), wait_(wait), errors_(1 - promise.target) {
  if (group_size && promise.certified_decided > 0) {
    coverage_.emplace(promise.certified_rows, promise.certified_decided, risk, *group_size);
    audit_.expected_coverage = coverage_->expected();
  }
  audit_.promise = std::move(promise);
}

void PromiseWatch::Add(const PromiseStanding& batch, int64_t number,
                       const std::function<LogPlace()>& place) {
  const int64_t marked = batch.checked + batch.awaited;
  if (coverage_ && !audit_.coverage_warning) WatchCoverage(batch, place);
  if (marked > 0 && !audit_.alarm) ExtendRuns(batch, place);

  PromiseStanding& standing = audit_.standing;
  AddCounts(batch, standing);
  if (marked == 0) return;
  if (batch.awaited > 0 && !worst_case_) worst_case_ = errors_;
  if (worst_case_ && !audit_.in_doubt) {
    recent_.push_back({number, batch});
    SettleUpTo(number - wait_, true);
  }
  standing.evidence = errors_.Add(marked, batch.wrong);
  if (standing.evidence >= alarm_evidence_ && !audit_.alarm) {
    const WinningRun& best = *std::ranges::max_element(runs_, {}, &WinningRun::log_gain);
    audit_.alarm = Alarm{place(), standing, best.first, best.before};
  }
}

void PromiseWatch::Finish(int64_t last) {
  SettleUpTo(last - wait_, true);
  SettleUpTo(last, false);
}

void PromiseWatch::SettleUpTo(int64_t number, bool awaited_are_wrong) {
  for (; !recent_.empty() && recent_.front().number <= number; recent_.pop_front()) {
    const PromiseStanding& batch = recent_.front().counts;
    const double evidence = worst_case_->Add(batch.checked + batch.awaited,
                                             batch.wrong + (awaited_are_wrong ? batch.awaited : 0));
    audit_.in_doubt = audit_.in_doubt || evidence >= alarm_evidence_;
  }
}

void PromiseWatch::ExtendRuns(const PromiseStanding& batch,
                              const std::function<LogPlace()>& place) {
  const RateMonitor::PerBet gains = errors_.LogGains(batch.checked + batch.awaited, batch.wrong);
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
