#include "report/slices/selection.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "compare/verdict.h"
#include "measure/tally/class_averages.h"

namespace neural::report {
namespace {

// Undefined keys come last.
template <typename KeyOf>
std::vector<size_t> IndicesByRising(size_t count, const KeyOf& key_of) {
  std::vector<double> keys(count);
  for (size_t i = 0; i < count; ++i) {
    const double key = key_of(i);
    keys[i] = std::isnan(key) ? std::numeric_limits<double>::infinity() : key;
  }
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return keys[i]; });
  return order;
}

}  // namespace

std::vector<size_t> ClassesByConcern(const metrics::Evaluation& evaluation) {
  return IndicesByRising(evaluation.per_class.size(),
                         [&](size_t i) { return evaluation.per_class[i].f1; });
}

std::optional<size_t> RarerOfTwoClasses(const metrics::Evaluation& evaluation) {
  const std::vector<metrics::ClassFigures>& classes = evaluation.per_class;
  if (evaluation.view != metrics::View::kTop1 || classes.size() < 2 ||
      metrics::CountRealClasses(evaluation) != 2)
    return std::nullopt;
  const size_t rarer = classes[0].support < classes[1].support ? 0 : 1;
  return classes[rarer].support > 0 ? std::optional(rarer) : std::nullopt;
}

std::vector<size_t> SlicesByConcern(const metrics::Evaluation& evaluation) {
  const std::vector<metrics::Slice>& slices = evaluation.slices;
  const bool by_area = evaluation.view == metrics::View::kClass && !evaluation.bounded;
  const double accuracy =
      evaluation.multilabel ? evaluation.multilabel->subset_accuracy : evaluation.accuracy;
  const auto weakest = IndicesByRising(slices.size(), [&](size_t i) {
    const double lead = by_area ? slices[i].areas.roc_auc - evaluation.areas.roc_auc
                                : slices[i].accuracy - accuracy;
    return lead * std::sqrt(slices[i].rows);
  });
  const auto largest = IndicesByRising(
      slices.size(), [&](size_t i) { return -static_cast<double>(slices[i].rows); });
  std::vector<size_t> order;
  std::vector<bool> taken(slices.size());
  for (size_t place = 0; place < slices.size(); ++place) {
    for (const size_t slice : {weakest[place], largest[place]}) {
      if (!taken[slice]) order.push_back(slice);
      taken[slice] = true;
    }
  }
  return order;
}

std::vector<size_t> PartsByConcern(std::span<const metrics::ComparedPart> parts,
                                   std::string_view metric) {
  return IndicesByRising(parts.size(), [&](size_t i) {
    const metrics::Difference* one = metrics::FindDifference(parts[i].differences, metric);
    if (one == nullptr) return metrics::kUndefined;
    if (one->test == metrics::PairedTest::kNone) return 1 - std::abs(one->difference());
    return one->p_value - (one->better() == metrics::Better::kB ? 1 : 0);
  });
}

}  // namespace neural::report
