#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "neural/workflows/labelling.h"
#include "report/words/number_text.h"
#include "report/words/paragraph.h"

namespace neural::workflows {
namespace {

std::string CountsOfAnswers(const LabellingStatus& status) {
  std::string words = status.precision
                          ? fmt::format("Rows answered: {}.", WithCommas(status.answered))
                          : fmt::format("Rows answered: {} of {}.", WithCommas(status.answered),
                                        WithCommas(status.rows));
  if (status.skipped > 0) {
    words += fmt::format(" Skipped among them: {}{}.", WithCommas(status.skipped),
                         status.precision ? ", which count as wrong until they get a label" : "");
  }
  if (status.disputed > 0) {
    words += fmt::format(" Open, since their answers disagree: {}.", WithCommas(status.disputed));
  }
  return words;
}

std::string PromiseOfLabels(const LabellingStatus& status) {
  const policy::Policy& policy = *status.policy;
  const auto& group = policy.promise.group;
  return fmt::format(
      "With {} confidence, at least {} of the accepted rows{} agree with the labeller{}. That "
      "holds "
      "whenever you stop, for rows like those of the pool.",
      report::GivenPercent(status.level), report::GivenPercent(*status.precision),
      policy.split == policy::Split::kClass ? " of each class" : "",
      group ? fmt::format(", where each {} counts once", Quoted(*group)) : "");
}

std::string OutlookOf(const LabellingStatus& status) {
  if (status.is_exhausted) {
    return status.precision ? "The pool has no more rows that are worth a label."
                            : "No row is left.";
  }
  if (!status.gain) return "";
  if (*status.gain < 0.001) return "On average, 100 more labels add less than 0.1 points.";
  return fmt::format("On average, 100 more labels add {:.1f} points.", 100 * *status.gain);
}

std::string HeadlineOf(const LabellingStatus& status) {
  if (!status.precision) return "";
  const std::string target = report::GivenPercent(*status.precision);
  if (!status.met()) return fmt::format("Nothing is certified at {} precision yet", target);
  return fmt::format("Certified at {} precision: {} of the pool's {} rows", target,
                     report::Percent(status.coverage), WithCommas(status.rows));
}

}  // namespace

std::string ToText(const LabellingStatus& status) {
  std::string text = status.precision ? HeadlineOf(status) + "\n\n" : "";
  if (status.met()) text += report::Paragraph(PromiseOfLabels(status)) + '\n';
  const std::string outlook = OutlookOf(status);
  return text + report::Paragraph(CountsOfAnswers(status) + (outlook.empty() ? "" : " ") + outlook);
}

std::string ToJson(const LabellingStatus& status) {
  using Document = nlohmann::ordered_json;
  const auto or_null = [](const std::optional<double>& value) {
    return value ? Document(*value) : Document();
  };
  const Document document = {
      {"rows", status.rows},
      {"answered", status.answered},
      {"skipped", status.skipped},
      {"disputed", status.disputed},
      {"exhausted", status.is_exhausted},
      {"precision", or_null(status.precision)},
      {"met", status.met()},
      {"threshold", or_null(status.threshold)},
      {"coverage", status.precision ? Document(status.coverage) : Document()},
      {"gain", or_null(status.gain)},
      {"headline", HeadlineOf(status)},
      {"promise", status.met() ? PromiseOfLabels(status) : ""},
      {"outlook", OutlookOf(status)}};
  return PrintableJson(document.dump(2, ' ', false, Document::error_handler_t::replace)) + '\n';
}

}  // namespace neural::workflows
