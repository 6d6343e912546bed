// What `apply` and `predict` say about the rows that they have decided.

#include <fmt/format.h>

#include "core/text.h"
#include "neural/metrics/outcomes.h"
#include "neural/workflows/apply.h"
#include "neural/workflows/predict.h"
#include "report/json/json.h"
#include "report/words/number_text.h"

namespace neural::workflows {
namespace {

using metrics::Ratio;

std::string SharesSentence(const DecisionCounts& counts) {
  const auto part = [&counts](int64_t rows) {
    return fmt::format("{} ({})", WithCommas(rows),
                       report::Percent(Ratio(rows, counts.decisions())));
  };
  std::string text =
      fmt::format("Of {} {}, {} are accepted", WithCommas(counts.decisions()),
                  counts.tags > 0 ? "pairs of a row and a tag" : "rows", part(counts.accepted));
  if (counts.rejected > 0) text += fmt::format(", {} are rejected", part(counts.rejected));
  if (counts.deferred > 0)
    return text + fmt::format(" and {} are deferred.", part(counts.deferred));
  return text + fmt::format(" and {} go to review.", part(counts.reviewed()));
}

std::string FurtherLines(const DecisionCounts& counts) {
  std::string text;
  const auto add = [&text](int64_t rows, std::string_view words) {
    if (rows > 0) text += fmt::format("\nNot decided, {}: {}.", words, WithCommas(rows));
  };
  add(counts.unusual, "as unlike the rows of training");
  add(counts.skipped_rows, "for want of a valid score");
  add(counts.without_rule, "as of a slice or class that the policy has never seen");
  if (counts.marked) text += fmt::format("\nMarked for checking: {}.", WithCommas(*counts.marked));
  if (counts.unusual_without_gate == 0) {
    text +=
        "\nThe policy was certified without the gate for unusual rows, and is applied without it.";
  }
  return text;
}

report::Json CountsJson(const DecisionCounts& counts) {
  report::Json change;
  if (const auto& changed = counts.coverage_change) {
    change = {{"slice", report::JsonOfOptional(changed->slice)},
              {"decision", Name(changed->action)},
              {"rows", changed->rows},
              {"share", changed->share},
              {"certified_share", changed->certified_share}};
  }
  return {{"format_version", report::kJsonFormatVersion},
          {"rows", counts.rows},
          {"accepted", counts.accepted},
          {"rejected", counts.rejected},
          {"deferred", counts.deferred},
          {"reviewed", counts.reviewed()},
          {"coverage", Ratio(counts.accepted, counts.decisions())},
          {"unseen", counts.without_rule},
          {"unusual", counts.unusual},
          {"marked", report::JsonOfOptional(counts.marked)},
          {"skipped_rows", counts.skipped_rows},
          {"coverage_change", change}};
}

}  // namespace

std::vector<std::string> WarningsOf(const DecisionCounts& counts) {
  std::vector<std::string> warnings;
  if (counts.unusual_without_gate > 0) {
    warnings.push_back(fmt::format(
        "The policy was certified without the gate for unusual rows, so these were decided like "
        "any "
        "other: {}. To hold them back, certify on rows that have the column \"unusual\".",
        WithCommas(*counts.unusual_without_gate)));
  }
  if (const auto& change = counts.coverage_change) {
    warnings.push_back(fmt::format(
        "The model or the rows have changed, so the promise may not hold: the policy {}s {} of "
        "these {} rows{}, against {} of those that it was certified on. Check that the model and "
        "its inputs are the same, or certify again. For rows that were filtered on purpose, give "
        "--no-coverage-check.",
        Name(change->action), report::Percent(change->share), WithCommas(change->rows),
        change->slice ? " of " + Quoted(*change->slice) : "",
        report::Percent(change->certified_share)));
  }
  return warnings;
}

std::string ToText(const DecisionCounts& counts) {
  return SharesSentence(counts) + FurtherLines(counts);
}

std::string ToJson(const DecisionCounts& counts) { return report::Dump(CountsJson(counts)); }

std::string ToText(const PredictionCounts& counts) {
  const DecisionCounts& decided = counts.decided;
  const auto& policy = counts.policy;
  std::string text = SharesSentence(decided);
  if (!policy) {
    text += " The model has no threshold.";
  } else if (policy->threshold()) {
    text +=
        fmt::format(" The threshold is {}, in the {}.", *policy->threshold(),
                    policy->positive ? "class view of " + Quoted(*policy->positive) : "top1 view");
  }
  text += FurtherLines(decided);
  if (counts.accepted_with_label == 0) return text;
  return text +
         fmt::format("\nOf the {} accepted rows with a label, {} are right ({}).",
                     WithCommas(counts.accepted_with_label), WithCommas(counts.accepted_and_right),
                     report::Percent(Ratio(counts.accepted_and_right, counts.accepted_with_label)));
}

std::string ToJson(const PredictionCounts& counts) {
  const auto& policy = counts.policy;
  const bool by_class = policy && policy->positive;
  report::Json document = CountsJson(counts.decided);
  document.update(
      {{"view", report::ViewName(by_class ? metrics::View::kClass : metrics::View::kTop1)},
       {"positive", by_class ? report::Json(*policy->positive) : report::Json()},
       {"threshold", report::JsonOfOptional(policy ? policy->threshold() : std::nullopt)},
       {"precision", Ratio(counts.accepted_and_right, counts.accepted_with_label)}});
  return report::Dump(document);
}

}  // namespace neural::workflows
