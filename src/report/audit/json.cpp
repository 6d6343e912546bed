#include "report/json/json.h"

#include <algorithm>
#include <cmath>

#include "neural/report/audit.h"
#include "report/audit/words.h"
#include "report/page/page.h"

namespace neural::report {
namespace {

using metrics::Audit;
using metrics::PromiseAudit;

// The page stays small however many slices a policy has.
constexpr size_t kMostPromisesOnPage = 1000;
constexpr size_t kMostPromisesCharted = 50;

const char* VerdictName(bool alarm, bool in_doubt) {
  if (alarm) return "alarm";
  return in_doubt ? "cannot_tell" : "no_alarm";
}

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json LogPlaceJson(const metrics::LogPlace& place) {
  return {{"batch", place.batch}, {"name", place.name}, {"rows", place.rows}};
}

void AddAlarmTimes(const PromiseAudit* one, Json& object) {
  const bool rang = one != nullptr && one->alarm;
  object["alarm_at"] = rang ? LogPlaceJson(one->alarm->at) : Json();
  object["onset"] = rang ? LogPlaceJson(one->alarm->onset) : Json();
}

void AddCoverageWarning(const PromiseAudit* one, Json& object) {
  object["coverage_warning"] = object["coverage_warning_at"] = nullptr;
  if (one == nullptr || !one->coverage_warning) return;
  object["coverage_warning"] = one->coverage_warning->fell ? "fell" : "rose";
  object["coverage_warning_at"] = LogPlaceJson(one->coverage_warning->at);
}

Json PromiseAuditJson(const PromiseAudit& one) {
  const metrics::PromiseStanding& now = one.standing;
  Json object = {{"slice", JsonOfOptional(one.promise.slice)},
                 {"side", SideName(one.promise.side)},
                 {"target", one.promise.target},
                 {"verdict", VerdictName(one.alarm.has_value(), one.in_doubt)},
                 {"alarm", one.alarm.has_value()},
                 {"first_alarm", one.alarm ? Json(one.alarm->standing.checked) : Json()}};
  AddAlarmTimes(&one, object);
  object.update({{"evidence", now.evidence},
                 {"checked", now.checked},
                 {"wrong", now.wrong},
                 {"awaited_labels", now.awaited},
                 {"precision", now.precision()},
                 {"rows", now.rows},
                 {"decided", now.decided},
                 {"coverage", now.coverage()},
                 {"expected_coverage", IntervalJson(one.expected_coverage)}});
  AddCoverageWarning(&one, object);
  return object;
}

Json DetectionPlanJson(const Audit& audit) {
  if (!audit.plan) return nullptr;
  const metrics::DetectionPlan& plan = *audit.plan;
  const metrics::WatchedPromise& promise = audit.promises[plan.promise].promise;
  Json by_share = Json::array();
  for (const double share : kPlannedShares) {
    by_share.push_back({{"share", share}, {"rows", std::round(plan.RowsAt(share))}});
  }
  return {{"precision", plan.precision},
          {"slice", JsonOfOptional(promise.slice)},
          {"side", SideName(promise.side)},
          {"checked_rows", JsonOfOptional(plan.checked_rows)},
          {"checked_rows_90", JsonOfOptional(plan.checked_rows_at_most)},
          {"within", plan.within > 0 ? Json(plan.within) : Json()},
          {"share", plan.share()},
          {"by_share", by_share},
          {"explanation", PlanExplanation(audit)}};
}

Json WrongRowsJson(const Audit& audit) {
  Json rows = Json::array();
  for (const metrics::WrongRow& row : audit.wrong_rows) {
    const metrics::WatchedPromise& promise = audit.promises[row.promise].promise;
    rows.push_back({{"id", TextOrNull(row.id)},
                    {"place", row.place},
                    {"batch", TextOrNull(row.batch)},
                    {"slice", JsonOfOptional(promise.slice)},
                    {"decision", SideName(promise.side)},
                    {"prediction", TextOrNull(row.prediction)},
                    {"label", row.label},
                    {"confidence", row.confidence}});
  }
  return rows;
}

Json AuditJson(const Audit& audit) {
  const PromiseAudit* fallen = audit.first_alarm();
  Json document = {{"format_version", kJsonFormatVersion},
                   {"verdict", VerdictName(audit.alarm(),
                                           audit.verdict() == metrics::AuditVerdict::kCannotTell)},
                   {"alarm", fallen != nullptr},
                   {"first_alarm", fallen != nullptr ? Json(fallen->alarm->at.checked) : Json()}};
  AddAlarmTimes(fallen, document);
  document.update({{"evidence", audit.evidence()},
                   {"alarm_evidence", audit.alarm_evidence},
                   {"level", audit.level},
                   {"checked", audit.checked},
                   {"wrong", audit.wrong},
                   {"precision", metrics::Ratio(audit.checked - audit.wrong, audit.checked)},
                   {"rows", audit.rows},
                   {"accepted", audit.accepted},
                   {"rejected", audit.rejected},
                   {"coverage", audit.coverage()}});
  AddCoverageWarning(audit.first_coverage_warning(), document);
  document.update(
      {{"batches", audit.batches},
       {"unused_labels", audit.unused_labels},
       {"awaited_labels", audit.awaited_labels},
       {"oldest_awaited", audit.oldest_awaited ? LogPlaceJson(*audit.oldest_awaited) : Json()},
       {"first_decided_at", TextOrNull(audit.first_time)},
       {"last_decided_at", TextOrNull(audit.last_time)},
       {"slices", nullptr},
       {"detect", DetectionPlanJson(audit)},
       {"explanation", AuditExplanation(audit)},
       {"warnings", audit.warnings},
       {"wrong_rows", WrongRowsJson(audit)}});
  return document;
}

// For the charts: a row of [evidence, checked, wrong, rows, decided, awaited] at each time of the
// timeline.
void AddPromiseHistory(const PromiseAudit& one, Json& object) {
  Json& history = object["history"] = Json::array();
  for (const metrics::PromiseStanding& then : one.history) {
    history.push_back(
        {then.evidence, then.checked, then.wrong, then.rows, then.decided, then.awaited});
  }
  if (!one.alarm) return;
  object["evidence_at_alarm"] = one.alarm->standing.evidence;
  object["since_onset"] = {{"checked", one.standing.checked - one.alarm->before_onset.checked},
                           {"wrong", one.standing.wrong - one.alarm->before_onset.wrong}};
}

}  // namespace

std::string ToJson(const Audit& audit) {
  Json document = AuditJson(audit);
  if (ListsPromises(audit)) {
    for (const PromiseAudit& one : audit.promises) {
      document["slices"].push_back(PromiseAuditJson(one));
    }
  }
  return Dump(document);
}

std::string ToHtml(const Audit& audit, const std::string& title) {
  Json page = AuditJson(audit);
  page.update({{"page", "audit"},
               {"title", title},
               {"headline", AuditHeadline(audit)},
               {"advice", AuditAdvice(audit)},
               {"coverage_explanation", CoverageExplanation(audit)},
               {"in_order", audit.in_order},
               {"promise_count", audit.promises.size()},
               {"timeline", Json::array()}});
  for (const metrics::LogPlace& place : audit.timeline) {
    page["timeline"].push_back(LogPlaceJson(place));
  }
  const std::vector<const PromiseAudit*> order = WorstFirst(audit);
  for (size_t i = 0; i < std::min(order.size(), kMostPromisesOnPage); ++i) {
    page["slices"].push_back(PromiseAuditJson(*order[i]));
    if (i < kMostPromisesCharted) AddPromiseHistory(*order[i], page["slices"].back());
  }
  return PageAround(page);
}

}  // namespace neural::report
