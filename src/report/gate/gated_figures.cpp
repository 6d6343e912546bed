#include "report/gate/gated_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/tally/curve_tally.h"
#include "measure/tally/threshold_counter.h"
#include "neural/core/error.h"
#include "report/json/gaps.h"

namespace neural::report {
namespace {

using metrics::Evaluation;

void SearchEntry(const char* list, Json entry, FigureSearch& search) {
  Json document;
  document[list].push_back(std::move(entry));
  search.Search(document);
}

Json NamedEntry(const char* naming, const std::string& name, Json figures) {
  figures[naming] = name;
  return figures;
}

void SearchPartsAt(const Evaluation& evaluation, double threshold, bool of_slices,
                   FigureSearch& search) {
  const std::vector<metrics::Slice>& parts = of_slices ? evaluation.slices : evaluation.by_class;
  const std::vector<metrics::ThresholdFigures> counted = evaluation.At(threshold, parts);
  for (size_t i = 0; i < parts.size(); ++i) {
    SearchEntry(of_slices ? "slices" : "per_class",
                NamedEntry(of_slices ? "slice" : "class", parts[i].name,
                           ThresholdJson(counted[i], evaluation.weighted_rows)),
                search);
  }
}

// Each class by its own score, as in its class view.
void SearchClassesAt(const Evaluation& evaluation, double threshold, FigureSearch& search) {
  if (evaluation.bounded) {
    throw Error("A bounded evaluation has no exact counts for each class at a threshold.",
                "Leave out --bounded, or measure one class with --positive.", "bounded");
  }
  for (size_t i = 0; i < evaluation.classes.size(); ++i) {
    const auto counts = evaluation.rankings->CountClassAt(i, threshold);
    if (!counts) continue;
    const auto figures = metrics::DescribeThreshold(threshold, *counts, evaluation.weighted_rows);
    SearchEntry("per_class",
                NamedEntry("class", evaluation.classes[i],
                           ThresholdJson(figures, evaluation.weighted_rows)),
                search);
  }
}

void SearchAtThreshold(const Evaluation& evaluation, double threshold, FigureSearch& search) {
  if (!evaluation.has_scores()) return search.Search(nullptr);
  const Json whole = ThresholdJson(evaluation.At(threshold), evaluation.weighted_rows);
  if (search.Enters("slices")) return SearchPartsAt(evaluation, threshold, true, search);
  if (search.Enters("gaps")) return search.Search({{"gaps", GapsAt(evaluation, threshold)}});
  if (search.Enters("micro") && evaluation.multilabel) return search.Search({{"micro", whole}});
  if (!search.Enters("per_class")) return search.Search(whole);
  if (evaluation.multilabel) return SearchPartsAt(evaluation, threshold, false, search);
  SearchClassesAt(evaluation, threshold, search);
}

// By metric: those at the threshold, less their "@0.15", or without one all others.
Json DifferencesByMetric(const std::vector<metrics::Difference>& differences,
                         std::optional<double> threshold) {
  const std::string wanted = threshold ? fmt::format("@{}", *threshold) : "";
  Json figures = Json::object();
  for (const metrics::Difference& one : differences) {
    const size_t at = std::min(one.metric.find('@'), one.metric.size());
    if (one.metric.substr(at) != wanted) continue;
    Json entry = {{"difference", one.difference()}};
    if (one.test != metrics::PairedTest::kNone || std::isnan(one.difference())) {
      entry.update(
          {{"lower", one.interval.lower}, {"upper", one.interval.upper}, {"p_value", one.p_value}});
    }
    entry.update({{"a", one.a}, {"b", one.b}});
    figures[one.metric.substr(0, at)] = std::move(entry);
  }
  return figures;
}

}  // namespace

void SearchFigures(const Evaluation& evaluation, std::optional<double> threshold,
                   FigureSearch& search) {
  if (threshold) return SearchAtThreshold(evaluation, *threshold, search);
  if (search.Enters("slices") && !evaluation.slices.empty()) {
    for (const metrics::Slice& slice : evaluation.slices) {
      SearchEntry("slices", SliceJson(evaluation, slice), search);
    }
  } else if (search.Enters("per_class") && !evaluation.per_class.empty()) {
    for (size_t i = 0; i < evaluation.per_class.size(); ++i) {
      SearchEntry("per_class", ClassJson(evaluation, i), search);
    }
  } else if (search.Enters("gaps")) {
    search.Search({{"gaps", GapsAt(evaluation, std::nullopt)}});
  } else {
    search.Search(EvaluationJson(evaluation, search.Enters("confusion_matrix")));
  }
}

void SearchFigures(const metrics::Comparison& comparison, std::optional<double> threshold,
                   FigureSearch& search) {
  const bool of_slices = search.Enters("slices");
  if (!of_slices && !search.Enters("per_class")) {
    return search.Search(DifferencesByMetric(comparison.differences, threshold));
  }
  for (const metrics::ComparedPart& part : of_slices ? comparison.slices : comparison.per_class) {
    SearchEntry(of_slices ? "slices" : "per_class",
                NamedEntry(of_slices ? "slice" : "class", part.name,
                           DifferencesByMetric(part.differences, threshold)),
                search);
  }
}

}  // namespace neural::report
