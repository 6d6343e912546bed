#include "data/related/copies.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "data/related/quick_hash.h"
#include "data/related/row_runs.h"
#include "kernels/sort.h"
#include "neural/core/random.h"

namespace neural::data {
namespace {

constexpr size_t kRowsToCountValuesIn = 20'000;
constexpr size_t kShuffledRows = 2'000;

}  // namespace

// Nothing need be shuffled. A shuffled row equals a given other one with a probability that is the
// product of its values' frequencies, so some such rows are drawn, and that is worked out for each.
double ShareEqualByChance(MatrixView<const float> values, std::span<const size_t> left_out) {
  const size_t rows = values.rows();
  if (rows < 2) return 0;
  const size_t counted = std::min(rows, kRowsToCountValuesIn);
  const auto others = static_cast<double>(rows - 1);
  std::vector<double> chances(kShuffledRows, 1.0);
  std::vector<uint32_t> sorted(counted);
  Random random(1);
  for (size_t column = 0; column < values.columns(); ++column) {
    if (std::ranges::binary_search(left_out, column)) continue;
    for (size_t i = 0; i < counted; ++i) {
      sorted[i] = std::bit_cast<uint32_t>(values(i * rows / counted, column));
    }
    kernels::SortKeys(sorted);
    for (double& chance : chances) {
      const size_t alike = std::ranges::equal_range(sorted, sorted[random.Below(counted)]).size();
      chance *= static_cast<double>(alike - 1) / static_cast<double>(counted - 1);
    }
    if (std::ranges::max(chances) * others * others < 0.01) return 0;
  }
  double share = 0;
  for (const double chance : chances) share += 1 - std::pow(1 - chance, others);
  return share / kShuffledRows;
}

bool AreCopies(size_t equal, size_t rows, double share_by_chance) {
  const double expected = share_by_chance * static_cast<double>(rows);
  return share_by_chance <= 0.5 &&
         static_cast<double>(equal) > 1.6 * expected + 3 * std::sqrt(expected);
}

Groups GroupsOfEqualRows(MatrixView<const float> values, std::span<const size_t> left_out,
                         ThreadPool& pool) {
  const size_t rows = values.rows();
  RowValues<uint64_t> keys(rows);
  ForEachRunOfRows(rows, pool, [&](size_t begin, size_t end) {
    std::vector<float> blanked;
    for (size_t row = begin; row < end; ++row) {
      std::span<const float> cells = values.Row(row);
      if (!left_out.empty()) {
        blanked.assign(cells.begin(), cells.end());
        for (const size_t column : left_out) blanked[column] = 0;
        cells = blanked;
      }
      keys[row] = QuickHash(cells);
    }
  });
  return Groups::OfEqualKeys(keys.span(), pool);
}

Groups FindCopies(MatrixView<const float> values, ThreadPool& pool) {
  const size_t rows = values.rows();
  Groups equal = GroupsOfEqualRows(values, {}, pool);
  if (equal.any_related() && !AreCopies(equal.RelatedRows(), rows, ShareEqualByChance(values))) {
    return Groups(rows);
  }
  return equal;
}

}  // namespace neural::data
