#include "data/split.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "neural/core/random.h"

namespace neural::data {

size_t ShareOfRows(double share, size_t rows) {
  return share == 0 ? 0 : std::max<size_t>(1, std::llround(share * static_cast<double>(rows)));
}

RowSplit SplitRows(size_t rows, size_t holdout, size_t validation, uint64_t seed) {
  constexpr uint64_t kSplitStream = 0x73706C6974;  // "split"
  std::vector<size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  Random(seed, kSplitStream).Shuffle(std::span(order));
  const auto part = [&order](size_t begin, size_t end) {
    std::vector<size_t> chosen(order.data() + begin, order.data() + end);
    std::ranges::sort(chosen);
    return chosen;
  };
  return {.training = part(holdout + validation, rows),
          .validation = part(holdout, holdout + validation),
          .holdout = part(0, holdout)};
}

}  // namespace neural::data
