#include "report/text/slice_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/text.h"
#include "report/json/gaps.h"
#include "report/slices/selection.h"
#include "report/words/number_text.h"
#include "report/words/text_table.h"

namespace neural::report {
namespace {

constexpr size_t kSlicesOnScreen = 40;
constexpr size_t kGapColumnsOnScreen = 8;

std::string SliceTable(const metrics::Evaluation& evaluation, std::optional<double> threshold) {
  std::vector<size_t> order = SlicesByConcern(evaluation);
  order.resize(std::min(order.size(), kSlicesOnScreen));
  std::ranges::sort(order);
  std::vector<metrics::Slice> shown;
  shown.reserve(order.size());
  for (const size_t i : order) shown.push_back(evaluation.slices[i]);

  std::vector<std::string> headings = {"slice", "rows",
                                       evaluation.multilabel ? "all right" : "accuracy"};
  std::vector<metrics::ThresholdFigures> counted;
  if (threshold) {
    headings.insert(headings.end(), {fmt::format("precision@{}", *threshold), "recall", "coverage",
                                     "avg prec", "ROC AUC"});
    counted = evaluation.At(*threshold, shown);
  }
  TextTable table(headings);
  for (size_t i = 0; i < shown.size(); ++i) {
    const metrics::Slice& slice = shown[i];
    std::vector<std::string> cells = {Abridged(slice.name), WithCommas(slice.rows),
                                      Percent(slice.accuracy)};
    if (threshold) {
      const metrics::WeightedOutcomes& at = counted[i].outcomes;
      cells.insert(cells.end(),
                   {Percent(at.precision()), Percent(at.recall()), Percent(at.coverage()),
                    Decimal(slice.areas.average_precision), Decimal(slice.areas.roc_auc)});
    }
    table.AddRow(std::move(cells));
  }
  return table.ToString() +
         LeftOutLine(shown.size(), evaluation.slices.size(), "slices, the weakest and the largest");
}

void AddGapRows(const Json& columns, const char* key, const std::string& name, TextTable& table) {
  const auto end = [](const Json& slice) {
    return Abridged(slice["slice"].get<std::string>()) + ' ' + Percent(slice["value"]);
  };
  for (size_t i = 0; i < std::min(columns.size(), kGapColumnsOnScreen); ++i) {
    const Json& gap = columns[i][key];
    if (gap.is_null()) continue;
    const metrics::Interval interval = {gap["lower"], gap["upper"]};
    table.AddRow({name, end(gap["lowest"]), end(gap["highest"]),
                  fmt::format("{:.2f}", 100 * gap["gap"].get<double>()), PercentRange(interval)});
  }
}

}  // namespace

std::string SliceLines(const metrics::Evaluation& evaluation, std::optional<double> threshold) {
  if (evaluation.slices.empty()) return "";
  std::string text = '\n' + SliceTable(evaluation, threshold);
  if (evaluation.slices.size() == 1) return text;
  TextTable table({"widest gap in", "lowest", "highest", "points",
                   evaluation.weighted_rows ? "" : "95% interval"},
                  3);
  const Json columns = GapsAt(evaluation, std::nullopt);
  AddGapRows(columns, AccuracyKey(evaluation), evaluation.multilabel ? "all right" : "accuracy",
             table);
  if (threshold) {
    const Json there = GapsAt(evaluation, threshold);
    for (const char* rate : {"precision", "recall"}) {
      AddGapRows(there, rate, fmt::format("{}@{}", rate, *threshold), table);
    }
  }
  return text + '\n' + table.ToString() +
         LeftOutLine(std::min(columns.size(), kGapColumnsOnScreen), columns.size(), "columns");
}

}  // namespace neural::report
