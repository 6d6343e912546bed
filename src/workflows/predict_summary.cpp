#include <fmt/format.h>

#include "core/text.h"
#include "neural/metrics/outcomes.h"
#include "neural/workflows/predict.h"
#include "report/json/json.h"
#include "report/words/number_text.h"

namespace neural::workflows {

std::string ToText(const PredictionCounts& counts) {
  using metrics::Ratio;
  std::string text;
  if ((counts.policy && !counts.policy->threshold()) || counts.decided.marked ||
      counts.decided.rejected > 0) {
    text = ToText(counts.decided);
  } else if (const auto& policy = counts.policy) {
    text =
        fmt::format("Accepted {} of {} rows ({}) at threshold {}, in the {}.",
                    WithCommas(counts.accepted), WithCommas(counts.rows),
                    report::Percent(Ratio(counts.accepted, counts.rows)), *policy->threshold(),
                    policy->positive ? "class view of " + Quoted(*policy->positive) : "top1 view");
  } else {
    text =
        fmt::format("Accepted all {} rows: the model has no threshold.", WithCommas(counts.rows));
  }
  if (counts.accepted_with_label == 0) return text;
  return text +
         fmt::format("\nOf the {} accepted rows with a label, {} are right ({}).",
                     WithCommas(counts.accepted_with_label), WithCommas(counts.accepted_and_right),
                     report::Percent(Ratio(counts.accepted_and_right, counts.accepted_with_label)));
}

std::string ToJson(const PredictionCounts& counts) {
  const auto& policy = counts.policy;
  const bool by_class = policy && policy->positive;
  return report::Dump(
      {{"format_version", report::kJsonFormatVersion},
       {"view", report::ViewName(by_class ? metrics::View::kClass : metrics::View::kTop1)},
       {"positive", by_class ? report::Json(*policy->positive) : report::Json()},
       {"threshold", report::JsonOfOptional(policy ? policy->threshold() : std::nullopt)},
       {"rows", counts.rows},
       {"accepted", counts.accepted},
       {"coverage", metrics::Ratio(counts.accepted, counts.rows)},
       {"precision", metrics::Ratio(counts.accepted_and_right, counts.accepted_with_label)},
       {"rejected", counts.decided.rejected},
       {"reviewed", counts.rows - counts.accepted - counts.decided.rejected}});
}

}  // namespace neural::workflows
