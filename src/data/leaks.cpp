#include "data/leaks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/fingerprint.h"
#include "kernels/sort.h"
#include "neural/core/random.h"

namespace neural::data {
namespace {

// Sorted by a column that gives it away, the label changes at most this share as often as by
// chance. For two classes, such a column is wrong in about one row of a hundred.
constexpr double kGiveawayShare = 0.05;
constexpr double kFewestChangesToJudge = 15;
constexpr size_t kRowsSearchedForGiveaways = 2'000;

// A few rows of each class, in a random order.
std::vector<size_t> SampleOfEachClass(const RawTable& table) {
  std::vector<size_t> order(table.rows.rows());
  std::iota(order.begin(), order.end(), 0);
  Random(1).Shuffle(std::span(order));
  const size_t most = std::max<size_t>(kRowsSearchedForGiveaways / table.classes.size(), 10);
  std::vector<size_t> taken(table.classes.size());
  std::erase_if(order, [&](size_t row) { return ++taken[table.rows.labels[row]] > most; });
  // The rare classes are now at the end.
  Random(2).Shuffle(std::span(order));
  return order;
}

// How often the label changes from row to row, once the rows are sorted by a column.
size_t CountLabelChanges(const RawTable& table, size_t index, std::span<const size_t> sample) {
  std::vector<uint64_t> keys;  // The value, and then the place in the sample.
  keys.reserve(sample.size());
  for (const size_t row : sample) {
    const float value = table.rows.values()(row, index);
    uint32_t key = std::isnan(value) ? 0 : kernels::ToSortKey(value);
    // Texts are numbered as they come, which says much in a file that is sorted by its label.
    if (table.columns[index].is_text) key = static_cast<uint32_t>(Random(key).Next());
    keys.push_back(uint64_t{key} << 32U | keys.size());
  }
  kernels::SortKeys(keys);
  const auto label = [&](size_t i) { return table.rows.labels[sample[keys[i] & 0xFFFF'FFFFU]]; };
  size_t changes = 0;
  for (size_t i = 1; i < keys.size(); ++i) changes += label(i) != label(i - 1) ? 1 : 0;
  return changes;
}

}  // namespace

std::vector<size_t> FindGiveaways(const RawTable& table) {
  if (table.columns.empty() || table.columns_are_alike || table.classes.size() < 2) return {};
  const std::vector<size_t> sample = SampleOfEachClass(table);
  std::vector<double> counts(table.classes.size());
  for (const size_t row : sample) ++counts[table.rows.labels[row]];
  const auto rows = static_cast<double>(sample.size());
  double by_chance = 0;
  for (const double count : counts) by_chance += count * (rows - count) / rows;
  const auto fewest = static_cast<double>(counts.size() - std::ranges::count(counts, 0.0) - 1);
  if (by_chance - fewest < kFewestChangesToJudge) return {};
  std::vector<size_t> found;
  for (size_t index = 0; index < table.columns.size(); ++index) {
    const auto changes = static_cast<double>(CountLabelChanges(table, index, sample));
    if (changes - fewest <= kGiveawayShare * (by_chance - fewest)) found.push_back(index);
  }
  return found;
}

TwinFinder::TwinFinder(const RawRows& rows, std::span<const size_t> training) {
  hashes_.reserve(training.size());
  for (const size_t row : training) hashes_.push_back(HashRow(rows, row));
  std::ranges::sort(hashes_);
}

bool TwinFinder::HasTwin(const RawRows& rows, size_t row) const {
  return std::ranges::binary_search(hashes_, HashRow(rows, row));
}

}  // namespace neural::data
