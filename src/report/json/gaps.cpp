#include "report/json/gaps.h"

#include <map>
#include <string>
#include <vector>

#include "measure/slices/widest_gap.h"

namespace neural::report {
namespace {

// `share_of` takes the index of a slice.
template <typename ShareOf>
Json OneGapJson(const metrics::Evaluation& evaluation, const std::vector<size_t>& slices,
                bool counts_rows, const ShareOf& share_of) {
  std::vector<metrics::Share> shares;
  shares.reserve(slices.size());
  for (const size_t slice : slices) shares.push_back(share_of(slice));
  const auto found = metrics::WidestGap(shares, evaluation.weighted_rows || !counts_rows);
  if (!found) return nullptr;
  const auto end = [&](size_t i) {
    return Json{{"slice", evaluation.slices[slices[i]].name}, {"value", shares[i].value()}};
  };
  return {{"gap", found->gap},
          {"lower", found->interval.lower},
          {"upper", found->interval.upper},
          {"lowest", end(found->lowest)},
          {"highest", end(found->highest)}};
}

}  // namespace

Json GapsAt(const metrics::Evaluation& evaluation, std::optional<double> threshold) {
  std::map<std::string, std::vector<size_t>> columns;
  for (size_t i = 0; i < evaluation.slices.size(); ++i) {
    columns[evaluation.slices[i].column].push_back(i);
  }
  std::vector<metrics::ThresholdFigures> at;
  if (threshold) at = evaluation.At(*threshold, evaluation.slices);
  const bool counts_rows =
      !(threshold && evaluation.multilabel);  // Else pairs, which are not independent.
  Json list;
  for (const auto& [column, slices] : columns) {
    Json gaps = {{"by", column.empty() ? Json() : Json(column)}};
    if (threshold) {
      gaps["precision"] = OneGapJson(evaluation, slices, counts_rows, [&](size_t i) {
        return metrics::Share{at[i].outcomes.true_positives, at[i].outcomes.accepted()};
      });
      gaps["recall"] = OneGapJson(evaluation, slices, counts_rows, [&](size_t i) {
        return metrics::Share{at[i].outcomes.true_positives, at[i].outcomes.positives()};
      });
      gaps["coverage"] = OneGapJson(evaluation, slices, counts_rows, [&](size_t i) {
        return metrics::Share{at[i].outcomes.accepted(), at[i].outcomes.rows()};
      });
    } else {
      gaps[AccuracyKey(evaluation)] = OneGapJson(evaluation, slices, counts_rows, [&](size_t i) {
        const auto rows = static_cast<double>(evaluation.slices[i].rows);
        return metrics::Share{evaluation.slices[i].accuracy * rows, rows};
      });
    }
    list.push_back(std::move(gaps));
  }
  return list;
}

Json GapsJson(const metrics::Evaluation& evaluation) {
  if (evaluation.slices.empty()) return nullptr;
  Json list = GapsAt(evaluation, std::nullopt);
  for (Json& column : list) column["thresholds"] = nullptr;
  for (const metrics::ThresholdFigures& counted : evaluation.thresholds) {
    Json there = GapsAt(evaluation, counted.threshold);
    for (size_t i = 0; i < there.size(); ++i) {
      there[i].erase("by");
      Json entry = {{"threshold", counted.threshold}};
      entry.update(there[i]);
      list[i]["thresholds"].push_back(std::move(entry));
    }
  }
  return list;
}

}  // namespace neural::report
