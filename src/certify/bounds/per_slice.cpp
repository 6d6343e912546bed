#include "certify/bounds/per_slice.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "certify/bounds/band.h"

namespace neural::metrics {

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

}  // namespace neural::metrics
