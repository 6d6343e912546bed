#include "core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "neural/report/audit.h"
#include "report/audit/words.h"
#include "report/words/number_text.h"
#include "report/words/paragraph.h"
#include "report/words/text_table.h"

namespace neural::report {
namespace {

std::string PromiseState(const metrics::PromiseAudit& one) {
  if (one.alarm) return "ALARM since about " + one.alarm->onset.name;
  if (one.in_doubt) return fmt::format("cannot tell: {} awaited", WithCommas(one.standing.awaited));
  if (!one.coverage_warning) return "";
  return one.coverage_warning->fell ? "coverage fell" : "coverage rose";
}

std::string PromisesTable(const metrics::Audit& audit) {
  constexpr size_t kMostShown = 30;
  const bool sliced = audit.promises.front().promise.slice.has_value();
  const auto from_slice = [sliced](std::vector<std::string> cells) {
    if (!sliced) cells.erase(cells.begin());
    return cells;
  };
  TextTable table(from_slice({"slice", "side", "promise", "rows", "coverage", "checked", "wrong",
                              "right", "evidence"}),
                  sliced ? 2 : 1);
  const std::vector<const metrics::PromiseAudit*> order = WorstFirst(audit);
  for (size_t i = 0; i < std::min(order.size(), kMostShown); ++i) {
    const metrics::WatchedPromise& promise = order[i]->promise;
    const metrics::PromiseStanding& now = order[i]->standing;
    table.AddRow(
        from_slice({promise.slice.value_or(""), SideName(promise.side),
                    GivenPercent(promise.target), WithCommas(now.decided), Percent(now.coverage()),
                    WithCommas(now.checked), WithCommas(now.wrong), Percent(now.precision()),
                    fmt::format("{:.3g}", now.evidence), PromiseState(*order[i])}));
  }
  std::string text =
      fmt::format("The whole log has {} rows. Evidence of {:.6g} raises the alarm.\n{}",
                  WithCommas(audit.rows), audit.alarm_evidence, table.ToString());
  if (order.size() > kMostShown) {
    text += fmt::format("  and {} more; --json has all.\n",
                        WithCommas(static_cast<int64_t>(order.size() - kMostShown)));
  }
  return text;
}

std::string PlanTable(const metrics::DetectionPlan& plan) {
  TextTable table({"share checked", "logged rows until it is noticed"}, 0);
  for (const double share : kPlannedShares) {
    table.AddRow({GivenPercent(share), RoughCount(plan.RowsAt(share))});
  }
  return table.ToString();
}

}  // namespace

std::string ToText(const metrics::Audit& audit) {
  std::string text = AuditHeadline(audit) + "\n\n" + Paragraph(AuditExplanation(audit));
  const auto add = [&text](const std::string& words) {
    if (!words.empty()) text += '\n' + Paragraph(words);
  };
  add(AuditAdvice(audit));
  if (audit.rows > 0) text += '\n' + PromisesTable(audit);
  add(CoverageExplanation(audit));
  if (audit.plan) add(PlanExplanation(audit));
  if (audit.plan && !std::isnan(audit.plan->RowsAt(1))) text += PlanTable(*audit.plan);
  for (const std::string& warning : audit.warnings) add("Warning: " + warning);
  return text;
}

}  // namespace neural::report
