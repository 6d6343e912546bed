#include "data/stamped_copies.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/text.h"
#include "data/related/copies.h"
#include "data/row_ids.h"
#include "kernels/sort.h"

namespace neural::data {
namespace {

constexpr size_t kRowsSampledForStamps = 2'000;
constexpr size_t kMostStampsTriedAlone = 8;

// The bits of one column in `count` evenly spaced rows.
std::vector<uint32_t> SampleOfColumn(MatrixView<const float> values, size_t column, size_t count) {
  std::vector<uint32_t> sample(count);
  for (size_t i = 0; i < count; ++i) {
    sample[i] = std::bit_cast<uint32_t>(values(i * values.rows() / count, column));
  }
  return sample;
}

size_t CountRuns(std::span<const uint32_t> bits) {
  size_t runs = 1;
  for (size_t i = 1; i < bits.size(); ++i) runs += bits[i] != bits[i - 1] ? 1 : 0;
  return runs;
}

size_t CountDifferent(std::vector<uint32_t> bits) {
  kernels::SortKeys(bits);
  return CountRuns(bits);
}

bool IsNamedLikeAStamp(std::string_view name) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"batch", "dump", "export", "extract", "file", "import",
                                       "ingest", "snapshot", "source", "unnamed", "version"});
  const std::string lower = Lowercase(name);
  return IsNamedLikeAnId(name) || std::ranges::any_of(kWords, [&lower](std::string_view word) {
           return lower.find(word) != std::string::npos;
         });
}

bool MayBeAStamp(const LabelledValues& rows, size_t index) {
  const RawColumn& column = rows.columns[index];
  const size_t all = rows.values.rows();
  const std::vector<uint32_t> sample =
      SampleOfColumn(rows.values, index, std::min(all, kRowsSampledForStamps));
  const size_t different = CountDifferent(sample);
  if (different == 1) return false;
  if (column.times != Times::kNone || IsNamedLikeAStamp(column.name)) return true;
  // Each value holds for one stretch of the table.
  if (different == CountRuns(sample) && 10 * different <= sample.size()) return true;
  if (LooksLikeUnixTime(column.origin + rows.values(0, index))) return true;
  // An id of any name. Long ones are rounded, and so a few of them are equal.
  const auto is_whole = [](uint32_t bits) {
    return std::floor(std::bit_cast<float>(bits)) == std::bit_cast<float>(bits);
  };
  return 10 * different > 9 * sample.size() && std::ranges::all_of(sample, is_whole) &&
         10 * CountDifferent(SampleOfColumn(rows.values, index, all)) > 9 * all;
}

// Of some evenly spaced rows, the half whose values are the rarer.
std::vector<size_t> RarerRows(MatrixView<const float> values, std::span<const size_t> left_out) {
  const size_t count = std::min(values.rows(), kRowsSampledForStamps);
  std::vector<std::pair<double, size_t>> commonness(count);
  for (size_t i = 0; i < count; ++i) commonness[i].second = i * values.rows() / count;
  for (size_t column = 0; column < values.columns(); ++column) {
    if (std::ranges::binary_search(left_out, column)) continue;
    const std::vector<uint32_t> sample = SampleOfColumn(values, column, count);
    std::vector<uint32_t> sorted = sample;
    kernels::SortKeys(sorted);
    for (size_t i = 0; i < count; ++i) {
      commonness[i].first += std::log(std::ranges::equal_range(sorted, sample[i]).size());
    }
  }
  std::ranges::sort(commonness);
  std::vector<size_t> rarer(count / 2);
  for (size_t i = 0; i < rarer.size(); ++i) rarer[i] = commonness[i].second;
  return rarer;
}

// Copies share their label. One shop's rows, which differ only in the day, do not.
bool ShareTheirLabels(const Groups& groups, const Groups& exact, std::span<const int32_t> labels) {
  std::unordered_map<int32_t, double> rows_of_label;
  double pairs = 0;
  double differing = 0;
  for (size_t row = 0; row < labels.size(); ++row) {
    const size_t first = groups.FirstOf(row);
    if (first == exact.FirstOf(row)) continue;
    ++pairs;
    ++rows_of_label[labels[row]];
    differing += labels[row] != labels[first] ? 1 : 0;
  }
  double differing_by_chance = pairs;
  for (const auto& [label, count] : rows_of_label) differing_by_chance -= count * count / pairs;
  return 3 * differing <= differing_by_chance;
}

// Rows that are equal by chance are the common ones, even where columns go together. A copy is as
// likely to be of a rare one.
bool AreStampedCopies(const LabelledValues& rows, std::span<const size_t> stamps,
                      const Groups& groups, const Groups& exact) {
  const std::vector<size_t> rarer = RarerRows(rows.values, stamps);
  const size_t gained = std::ranges::count_if(
      rarer, [&](size_t row) { return groups.SizeOf(row) > exact.SizeOf(row); });
  return 10 * gained > rarer.size() && ShareTheirLabels(groups, exact, rows.labels) &&
         AreCopies(groups.RelatedRows(), groups.rows(), ShareEqualByChance(rows.values, stamps));
}

}  // namespace

Groups FindStampedCopies(const LabelledValues& rows, ThreadPool& pool) {
  const size_t count = rows.values.rows();
  std::vector<size_t> stamps;
  for (size_t index = 0; index < rows.columns.size() && count > 0; ++index) {
    if (MayBeAStamp(rows, index)) stamps.push_back(index);
  }
  if (stamps.empty()) return Groups(count);
  Groups groups = GroupsOfEqualRows(rows.values, stamps, pool);
  if (!groups.any_related()) return groups;
  const Groups exact = GroupsOfEqualRows(rows.values, {}, pool);
  if (groups.count() == exact.count()) return Groups(count);
  if (AreStampedCopies(rows, stamps, groups, exact)) return groups;
  // Some of them may be what tells the rows apart, such as a date of birth.
  for (size_t i = 0; i < std::min(stamps.size(), kMostStampsTriedAlone) && stamps.size() > 1; ++i) {
    const auto alone = std::span<const size_t>(stamps).subspan(i, 1);
    groups = GroupsOfEqualRows(rows.values, alone, pool);
    if (groups.count() < exact.count() && AreStampedCopies(rows, alone, groups, exact)) {
      return groups;
    }
  }
  return Groups(count);
}

}  // namespace neural::data
