#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compare/verdict.h"
#include "core/text.h"
#include "neural/report/comparison.h"
#include "report/slices/selection.h"
#include "report/words/comparison_words.h"
#include "report/words/number_text.h"
#include "report/words/paragraph.h"
#include "report/words/text_table.h"

namespace neural::report {
namespace {

std::string ComparisonHeader(const metrics::Comparison& comparison) {
  const metrics::Evaluation& a = comparison.a.evaluation;
  const metrics::Evaluation& scored = a.has_scores() ? a : comparison.b.evaluation;
  std::string view = "view top1: is a confident answer right?";
  if (scored.positive)
    view = fmt::format("view class: {} against the rest", Quoted(*scored.positive));
  if (a.multilabel) view = "each tag judged by its own score";
  return fmt::format("A: {}\nB: {}\n{} rows, {}\n", Printable(comparison.a.name),
                     Printable(comparison.b.name), WithCommas(a.rows), view);
}

std::string SignedDecimal(double value) {
  return std::isnan(value) ? "n/a" : fmt::format("{:+.4f}", value);
}

// The figures, and of their test the interval, the p-value and what they say.
std::vector<std::string> DifferenceCells(const std::string& name, const metrics::Difference& one) {
  std::vector<std::string> cells = {name, Decimal(one.a), Decimal(one.b),
                                    SignedDecimal(one.difference())};
  if (one.test == metrics::PairedTest::kNone) return cells;
  if (std::isnan(one.p_value)) {
    cells.insert(cells.end(), {"n/a", "n/a"});
    return cells;
  }
  cells.insert(cells.end(),
               {SignedDecimal(one.interval.lower) + " to " + SignedDecimal(one.interval.upper),
                one.p_value < 0.0001 ? "<0.0001" : Decimal(one.p_value), BetterName(one.better())});
  return cells;
}

TextTable TableOfDifferences(const std::string& heading) {
  return TextTable({heading, "A", "B", "A - B", "95% interval", "p", "better"});
}

std::string PartsTable(std::span<const metrics::ComparedPart> parts, const std::string& metric,
                       const char* kind, const char* kinds) {
  constexpr size_t kPartsOnScreen = 20;
  std::vector<size_t> shown = PartsByConcern(parts, metric);
  if (shown.empty()) return "";
  const metrics::Difference* first = metrics::FindDifference(parts[shown[0]].differences, metric);
  if (first == nullptr || std::isnan(first->difference())) return "";
  if (shown.size() <= kPartsOnScreen) std::ranges::sort(shown);
  shown.resize(std::min(shown.size(), kPartsOnScreen));
  TextTable table = TableOfDifferences(fmt::format("{} by {}", metric, kind));
  for (const size_t i : shown) {
    table.AddRow(DifferenceCells(Abridged(parts[i].name),
                                 *metrics::FindDifference(parts[i].differences, metric)));
  }
  return '\n' + table.ToString() +
         LeftOutLine(shown.size(), parts.size(),
                     fmt::format("{}, the clearest differences", kinds));
}

std::string DifferencesTable(const metrics::Comparison& comparison) {
  TextTable table = TableOfDifferences("");
  for (const metrics::Difference& one : comparison.differences) {
    table.AddRow(DifferenceCells(one.metric, one));
  }
  std::string text = table.ToString();
  const metrics::Evaluation& a = comparison.a.evaluation;
  if (a.has_scores() && !a.positive && !a.multilabel && a.classes.size() == 2) {
    text += "Here a positive is a right answer. For one class's areas, give --positive.\n";
  }
  if (comparison.a.only_right) {
    text += fmt::format("\nRows that only A gets right: {}. Only B: {}.\n",
                        WithCommas(*comparison.a.only_right), WithCommas(*comparison.b.only_right));
  }
  return text;
}

std::string WhoAcceptsMore(const metrics::ThresholdChoice& a, const metrics::ThresholdChoice& b) {
  if (!a.met() && !b.met()) return "neither meets it";
  const double lead = a.outcomes.accepted() - b.outcomes.accepted();
  if (lead == 0) return "both accept as many";
  return fmt::format("{} accepts {} more", lead > 0 ? "A" : "B", Count(std::abs(lead)));
}

std::string AcceptanceTable(const metrics::Comparison& comparison) {
  using Choice = std::optional<metrics::ThresholdChoice>;
  const auto cell = [](const Choice& choice) -> std::string {
    if (!choice) return "n/a";
    if (!choice->met()) return "none";
    return fmt::format("{} ({})", Count(choice->outcomes.accepted()),
                       Percent(choice->outcomes.coverage()));
  };
  TextTable table({"", "A", "B"});
  const auto add = [&](const char* name, const Choice& a, const Choice& b) {
    table.AddRow({name, cell(a), cell(b), a && b ? WhoAcceptsMore(*a, *b) : ""});
  };
  add("empirical", comparison.a.empirical, comparison.b.empirical);
  add("guaranteed", comparison.a.guaranteed, comparison.b.guaranteed);
  std::string text = fmt::format("Rows accepted at {} precision:\n{}",
                                 GivenPercent(comparison.precision), table.ToString());
  if (comparison.a.guaranteed && comparison.b.guaranteed) {
    text += "Each is guaranteed with 95% confidence on its own, not jointly.\n";
  }
  return text;
}

}  // namespace

std::string ToText(const metrics::Comparison& comparison) {
  std::string text = ComparisonHeader(comparison) + '\n' + DifferencesTable(comparison);
  if (!comparison.keys.empty()) text += '\n' + Paragraph(GroupsSentence(comparison));
  text += PartsTable(comparison.slices, comparison.verdict.slices.metric, "slice", "slices");
  if (const std::string& metric = comparison.verdict.classes.metric; !metric.empty()) {
    const bool tags = comparison.a.evaluation.multilabel.has_value();
    text +=
        PartsTable(comparison.per_class, metric, tags ? "tag" : "class", tags ? "tags" : "classes");
  }
  if (comparison.a.empirical || comparison.b.empirical) text += '\n' + AcceptanceTable(comparison);
  if (!comparison.warnings.empty()) text += '\n';
  for (const std::string& warning : comparison.warnings) text += Paragraph(warning);
  return text + '\n' + Paragraph(VerdictSentence(comparison.verdict));
}

}  // namespace neural::report
