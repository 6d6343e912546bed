#include <fmt/format.h>

#include <cmath>

#include "core/text.h"
#include "neural/report/comparison.h"
#include "report/number_text.h"
#include "report/paragraph.h"
#include "report/text_table.h"

namespace neural::report {
namespace {

std::string ComparisonHeader(const metrics::Comparison& comparison) {
  const metrics::Evaluation& a = comparison.a.evaluation;
  const metrics::Evaluation& scored = a.has_scores() ? a : comparison.b.evaluation;
  const std::string view = scored.positive
                               ? fmt::format("class: {} against the rest", Quoted(*scored.positive))
                               : "top1: is a confident answer right?";
  return fmt::format("A: {}\nB: {}\n{} rows, view {}\n", Printable(comparison.a.name),
                     Printable(comparison.b.name), WithCommas(a.rows), view);
}

std::string SignedDecimal(double value) {
  return std::isnan(value) ? "n/a" : fmt::format("{:+.4f}", value);
}

// The cells for a figure's test: its interval, its p-value and what they say.
std::vector<std::string> PairedTestCells(const metrics::Difference& one) {
  if (one.test == metrics::PairedTest::kNone) return {};
  if (std::isnan(one.p_value)) return {"n/a", "n/a"};
  const char* better = (one.difference() > 0) == one.higher_is_better ? "A" : "B";
  return {SignedDecimal(one.interval.lower) + " to " + SignedDecimal(one.interval.upper),
          one.p_value < 0.0001 ? "<0.0001" : Decimal(one.p_value),
          one.p_value < 0.05 ? better : "unclear"};
}

std::string DifferencesTable(const metrics::Comparison& comparison) {
  TextTable table({"", "A", "B", "A - B", "95% interval", "p", "better"});
  for (const metrics::Difference& one : comparison.differences) {
    std::vector<std::string> cells = {one.metric, Decimal(one.a), Decimal(one.b),
                                      SignedDecimal(one.difference())};
    for (std::string& cell : PairedTestCells(one)) cells.push_back(std::move(cell));
    table.AddRow(cells);
  }
  std::string text = table.ToString();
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
    text += "Each is certified with 95% confidence on its own, not jointly.\n";
  }
  return text;
}

}  // namespace

std::string ToText(const metrics::Comparison& comparison) {
  std::string text = ComparisonHeader(comparison) + '\n' + DifferencesTable(comparison);
  if (comparison.a.empirical || comparison.b.empirical) text += '\n' + AcceptanceTable(comparison);
  if (!comparison.warnings.empty()) text += '\n';
  for (const std::string& warning : comparison.warnings) text += Paragraph(warning);
  return text;
}

}  // namespace neural::report
