#include "report/audit/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "core/text.h"
#include "report/words/number_text.h"

namespace neural::report {
namespace {

using metrics::Audit;
using metrics::PromiseAudit;
using metrics::Side;

std::string CountedRows(int64_t count, const char* kind) {
  return fmt::format("{} {} row{}", WithCommas(count), kind, count == 1 ? "" : "s");
}

std::string LogPlacePhrase(const metrics::LogPlace& place, const Audit& audit) {
  return fmt::format("{} {} ({})", audit.in_order ? "row" : "batch", WithCommas(place.batch),
                     Printable(place.name));
}

// Two significant digits, rounded up or to the nearest.
double TwoDigits(double value, bool up) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return (up ? std::ceil(value / unit) : std::round(value / unit)) * unit;
}

std::string AlarmSentences(const PromiseAudit& fallen, const Audit& audit) {
  const metrics::Alarm& alarm = *fallen.alarm;
  const int64_t checked = fallen.standing.checked - alarm.before_onset.checked;
  const int64_t wrong = fallen.standing.wrong - alarm.before_onset.wrong;
  std::string text =
      fmt::format("The alarm rang for {} at {}, after {}.", WatchedRows(fallen.promise),
                  LogPlacePhrase(alarm.at, audit), CountedRows(alarm.standing.checked, "checked"));
  if (audit.batches > 1) {
    text += fmt::format(" The fall began at about {}.", LogPlacePhrase(alarm.onset, audit));
  }
  return text + fmt::format(" {} {} of their {} {} wrong: {} were right.",
                            audit.batches > 1 ? "From there on," : "In it,", WithCommas(wrong),
                            CountedRows(checked, "checked"), wrong == 1 ? "was" : "were",
                            Percent(metrics::Ratio(checked - wrong, checked)));
}

// "40 marked rows await their labels, the oldest in batch 3 (day3.csv)".
std::string AwaitedRows(const Audit& audit) {
  const bool one = audit.awaited_labels == 1;
  return fmt::format("{} {}, {}in {}", CountedRows(audit.awaited_labels, "marked"),
                     one ? "awaits its label" : "await their labels", one ? "" : "the oldest ",
                     LogPlacePhrase(*audit.oldest_awaited, audit));
}

bool WatchesCoverage(const Audit& audit) {
  return std::ranges::any_of(audit.promises, [](const PromiseAudit& one) {
    return one.standing.rows > 0 && !std::isnan(one.expected_coverage.lower);
  });
}

// With several promises the sum would hide a weak one, so the table gives the counts of each.
std::string FoundSentence(const Audit& audit) {
  if (audit.checked == 0 || audit.promises.size() > 1) return "";
  return fmt::format("{} of {} {} wrong, or {}. The promise allows {:.10g}%. ",
                     WithCommas(audit.wrong), CountedRows(audit.checked, "checked"),
                     audit.wrong == 1 ? "was" : "were",
                     Percent(metrics::Ratio(audit.wrong, audit.checked)),
                     100 * (1 - audit.promises.front().promise.target));
}

// So that batches with no labels do not pass for calm ones.
std::string UncheckedBatchesSentence(const Audit& audit) {
  if (audit.in_order || audit.checked == 0 || std::ssize(audit.timeline) != audit.batches)
    return "";
  int64_t unchecked = 0;
  int64_t before = 0;
  for (const metrics::LogPlace& place : audit.timeline) {
    unchecked += place.checked == before;
    before = place.checked;
  }
  if (unchecked == 0) return "";
  return fmt::format("No row was checked in {} of the {} batches. ", WithCommas(unchecked),
                     WithCommas(audit.batches));
}

// ", but none after batch 4 (day4.csv)", where the checking has stopped.
std::string LastCheckClause(const Audit& audit) {
  const auto last = std::ranges::find(audit.timeline, audit.checked, &metrics::LogPlace::checked);
  if (audit.in_order || last == audit.timeline.end() || last->batch == audit.batches) return "";
  return ", but none after " + LogPlacePhrase(*last, audit);
}

std::string QuietHeadline(const Audit& audit) {
  if (audit.checked > 0) {
    return "No alarm after " + CountedRows(audit.checked, "checked") +
           (audit.awaited_labels > 0 ? "" : LastCheckClause(audit));
  }
  if (audit.awaited_labels > 0) return "No alarm, but no row has been checked";
  return WatchesCoverage(audit) ? "No alarm, but no row has been checked: only coverage was watched"
                                : "No alarm, but no row has been checked: nothing was watched";
}

std::string RiskSentence(const Audit& audit) {
  std::string text = fmt::format(
      "While a policy keeps its promise, the chance of ever seeing an alarm is at most {:.10g}%",
      100 * (1 - audit.level));
  if (audit.supposes_random_labels) text += ", if the labelled rows are a random sample";
  if (!audit.group) return text + '.';
  return text + fmt::format(
                    ". Each {} counts once a batch, so that supposes that its batches are "
                    "independent.",
                    Quoted(*audit.group));
}

std::string ShareToCheckSentence(const metrics::DetectionPlan& plan) {
  if (std::isnan(plan.share())) return "";
  const std::string span = CountedRows(plan.within, "more logged");
  if (plan.share() > 1)
    return fmt::format(" To notice it within {}, checking all is too few.", span);
  return fmt::format(" To notice it within {}, use apply --audit {:.2g}.", span,
                     TwoDigits(plan.share(), true));
}

}  // namespace

const char* SideName(Side side) {
  if (side == Side::kAll) return "all";
  return side == Side::kAccepted ? "accept" : "reject";
}

std::string WatchedRows(const metrics::WatchedPromise& promise) {
  const std::string slice = promise.slice ? " of " + Quoted(*promise.slice) : "";
  if (promise.side == Side::kAll) return "the answers" + slice;
  return fmt::format("the {}ed rows{}", SideName(promise.side), slice);
}

bool ListsPromises(const Audit& audit) {
  return audit.promises.size() != 1 || audit.promises.front().promise.slice.has_value();
}

std::vector<const PromiseAudit*> WorstFirst(const Audit& audit) {
  std::vector<const PromiseAudit*> order;
  order.reserve(audit.promises.size());
  for (const PromiseAudit& one : audit.promises) order.push_back(&one);
  std::ranges::stable_sort(order, {}, [](const PromiseAudit* one) {
    return std::tuple(one->alarm ? one->alarm->at.batch : std::numeric_limits<int64_t>::max(),
                      !one->alarm && !one->in_doubt, one->alarm ? 0 : -one->standing.evidence);
  });
  return order;
}

std::string AuditHeadline(const Audit& audit) {
  if (const PromiseAudit* fallen = audit.first_alarm()) {
    return fmt::format("Alarm: fewer than the promised {} of {} were right",
                       GivenPercent(fallen->promise.target), WatchedRows(fallen->promise));
  }
  if (audit.rows == 0) return "No alarm: the log is empty";
  if (audit.verdict() == metrics::AuditVerdict::kCannotTell)
    return "Cannot tell: " + AwaitedRows(audit);
  std::string state = QuietHeadline(audit);
  if (audit.awaited_labels > 0) state += ". " + AwaitedRows(audit);
  const PromiseAudit* moved = audit.first_coverage_warning();
  if (moved == nullptr) return state;
  return fmt::format("{}. Coverage {}: check some labels", state,
                     moved->coverage_warning->fell ? "fell" : "rose");
}

std::string AuditExplanation(const Audit& audit) {
  const PromiseAudit* fallen = audit.first_alarm();
  if (fallen == nullptr) {
    const std::string found = FoundSentence(audit) + UncheckedBatchesSentence(audit);
    if (audit.verdict() == metrics::AuditVerdict::kCannotTell) {
      return found +
             "The alarm would ring if the rows that await their labels were wrong, and "
             "labels that come late are often those of wrong rows.";
    }
    if (audit.checked + audit.awaited_labels == 0) {
      return "Silence confirms nothing: only labels can test the promise. Mark a random sample "
             "with apply --audit, and have it checked.";
    }
    return found + "Silence confirms nothing: a slight fall, or a recent one, may not show yet." +
           (audit.group ? ' ' + RiskSentence(audit) : "");
  }
  std::string text = AlarmSentences(*fallen, audit);
  const int64_t others =
      std::ranges::count_if(audit.promises, [](const auto& one) { return one.alarm.has_value(); }) -
      1;
  if (others > 0) {
    text += fmt::format(" It rang for {} other promise{} too.", WithCommas(others),
                        others == 1 ? "" : "s");
  }
  if (audit.awaited_labels > 0) text += ' ' + AwaitedRows(audit) + '.';
  return text + ' ' + RiskSentence(audit);
}

std::string AuditAdvice(const Audit& audit) {
  if (audit.verdict() == metrics::AuditVerdict::kCannotTell) {
    return "Have the marked rows labelled, and audit again. If labels normally take a few batches "
           "to come, say how many with --wait.";
  }
  if (!audit.alarm()) return "";
  return "Send these rows to review for now. Label a fresh random sample of all recent rows, "
         "certify again on it, and start a new log under the new policy.";
}

std::string CoverageExplanation(const Audit& audit) {
  const PromiseAudit* moved = audit.first_coverage_warning();
  if (moved == nullptr) {
    return WatchesCoverage(audit)
               ? "Coverage has not moved beyond chance. That says nothing about precision, "
                 "which can fall while the scores look as before."
               : "";
  }
  const metrics::WatchedPromise& promise = moved->promise;
  return fmt::format(
      "Check some labels: the share of {} {} by {}. It was {} when the policy was made, and is {} "
      "over the whole log. So the rows have changed; whether precision has, only labels can tell.",
      promise.side == Side::kAll ? "the accepted rows" : WatchedRows(promise),
      moved->coverage_warning->fell ? "fell" : "rose",
      LogPlacePhrase(moved->coverage_warning->at, audit),
      Percent(metrics::Ratio(promise.certified_decided, promise.certified_rows)),
      Percent(moved->standing.coverage()));
}

std::string PlanExplanation(const Audit& audit) {
  const metrics::DetectionPlan& plan = *audit.plan;
  const metrics::WatchedPromise& promise = audit.promises[plan.promise].promise;
  const std::string fall = fmt::format("A fall from {} to {}", GivenPercent(promise.target),
                                       GivenPercent(plan.precision));
  if (!plan.checked_rows) return fall + " is too slight: the audit may never notice it.";
  std::string text = fmt::format("{} that began now would be noticed after about {} checked rows",
                                 fall, RoughCount(static_cast<double>(*plan.checked_rows)));
  if (plan.checked_rows_at_most) {
    text += fmt::format(", and nine times in ten within {}",
                        RoughCount(static_cast<double>(*plan.checked_rows_at_most)));
  }
  text += '.';
  if (audit.promises.size() > 1) {
    text += fmt::format(" That counts only {}, where it takes longest: they are {} of all rows.",
                        WatchedRows(promise), Percent(plan.decided_share));
  }
  return text + ShareToCheckSentence(plan);
}

std::string RoughCount(double count) { return Count(std::round(TwoDigits(count, false))); }

}  // namespace neural::report
