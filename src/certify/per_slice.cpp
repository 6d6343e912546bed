#include "certify/per_slice.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "certify/certify.h"
#include "certify/shortfall.h"

namespace neural::metrics {
namespace {

SliceChoice ChooseForSlice(const std::string& name, const Curve& curve, double risk,
                           ThresholdTarget target) {
  const bool guarantee = target.asks_for_guarantee();
  if (curve.size() == 0 || (guarantee && risk == 0)) {
    return {.name = name, .outcomes = AcceptingNothing(curve), .shortfall = Shortfall{}};
  }
  if (guarantee) target.level = 1 - risk;
  // No advice for one slice: more rows or another target would change its share of the risk.
  target.advise = false;
  const ThresholdChoice choice = ChooseThreshold(curve, target);
  return {name,
          guarantee ? target.level : kUndefined,
          choice.threshold,
          choice.outcomes,
          choice.rejection,
          choice.shortfall};
}

}  // namespace

std::vector<double> RisksBySize(std::span<const int64_t> sizes, double risk,
                                const std::function<int64_t(double)>& fewest_rows) {
  std::vector<int64_t> rising(sizes.begin(), sizes.end());
  std::ranges::sort(rising);
  int64_t total = std::reduce(rising.begin(), rising.end());
  const auto share = [&](int64_t size) {
    return -std::expm1(std::log1p(-risk) * Ratio(size, total));
  };
  std::vector<double> risks(sizes.size());
  for (size_t i = 0; i < rising.size(); total -= rising[i++]) {
    const int64_t least = rising[i];
    if (least == 0 || (i > 0 && least == rising[i - 1])) continue;
    if (least < fewest_rows(share(least))) continue;
    std::ranges::transform(sizes, risks.begin(),
                           [&](int64_t size) { return size >= least ? share(size) : 0; });
    break;
  }
  return risks;
}

std::vector<double> RisksBySize(std::span<const int64_t> sizes, const ThresholdTarget& target) {
  return RisksBySize(sizes, 1 - target.level, [&target](double risk) {
    if (!target.reject) return MinimumRows(target.value, risk);
    return MinimumRows(std::max(target.value, target.reject->value), risk / 2);
  });
}

ThresholdChoice ChooseForSlices(std::span<const std::string> names, std::span<const double> risks,
                                const std::function<Curve(size_t)>& curve_of,
                                const ThresholdTarget& target, ThreadPool& pool) {
  ThresholdChoice choice{.target = target, .slices = std::vector<SliceChoice>(names.size())};
  pool.ParallelFor(names.size(), [&](size_t i) {
    choice.slices[i] = ChooseForSlice(names[i], curve_of(i), risks[i], target);
  });
  for (const SliceChoice& slice : choice.slices) {
    choice.outcomes.true_positives += slice.outcomes.true_positives;
    choice.outcomes.false_positives += slice.outcomes.false_positives;
    choice.outcomes.true_negatives += slice.outcomes.true_negatives;
    choice.outcomes.false_negatives += slice.outcomes.false_negatives;
    choice.rejection.negatives += slice.rejection.negatives;
    choice.rejection.positives += slice.rejection.positives;
  }
  if (std::ranges::none_of(choice.slices, &SliceChoice::met)) {
    const auto largest = std::ranges::max_element(
        choice.slices, {}, [](const SliceChoice& slice) { return slice.outcomes.rows(); });
    choice.shortfall = {largest == choice.slices.end() ? Shortfall::Cause::kTooFewRows
                                                       : largest->shortfall->cause};
  }
  return choice;
}

}  // namespace neural::metrics
