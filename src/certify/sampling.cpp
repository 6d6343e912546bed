#include "certify/sampling.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/hash.h"
#include "kernels/sort.h"

namespace neural::metrics {
namespace {

// Each purpose has its own stream of the seed.
constexpr uint64_t kThinningStream = 1;
constexpr uint64_t kQuarterStream = 2;

template <typename Key>
std::vector<size_t> RowsSortedBy(size_t rows, const Key& key) {
  std::vector<size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, key);
  return order;
}

// Calls visit(begin, end) for each run of places in [0, count) that have the same key(place).
template <typename Key, typename Visit>
void ForEachRun(size_t count, const Key& key, const Visit& visit) {
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && key(end) == key(begin)) ++end;
    visit(begin, end);
  }
}

}  // namespace

std::optional<size_t> KeptPlace(size_t size, int64_t cap, double uniform) {
  const auto place = static_cast<size_t>(uniform * std::max<double>(cap, size));
  return place < size ? std::optional(place) : std::nullopt;
}

std::vector<size_t> OneRowOfEachGroup(const HeldRows& rows, int64_t cap, uint64_t seed) {
  const std::vector<size_t> order = RowsSortedBy(rows.size(), [&rows](size_t row) {
    return std::tuple(rows.groups[row], rows.scores[row], rows.positive[row],
                      rows.answers.empty() ? 0 : rows.answers[row],
                      rows.slices.empty() ? 0 : rows.slices[row]);
  });
  const auto group_at = [&](size_t place) { return rows.groups[order[place]]; };
  std::vector<size_t> kept;
  ForEachRun(order.size(), group_at, [&](size_t begin, size_t end) {
    const double uniform = Random(HashPair(seed, kThinningStream), group_at(begin)).Uniform();
    if (const auto place = KeptPlace(end - begin, cap, uniform))
      kept.push_back(order[begin + *place]);
  });
  return kept;
}

void CountGroups(std::vector<uint64_t> groups, int64_t cap, SampleFigures& figures) {
  kernels::SortKeys(groups);
  figures.groups = 0;
  size_t smallest = groups.size();
  ForEachRun(
      groups.size(), [&groups](size_t place) { return groups[place]; },
      [&](size_t begin, size_t end) {
        ++*figures.groups;
        if (end - begin > static_cast<size_t>(cap)) ++figures.groups_over_cap;
        smallest = std::min(smallest, end - begin);
      });
  if (smallest * *figures.groups == groups.size()) figures.groups_over_cap = 0;
}

// The contents only put the rows in order. Were they to pick the rows, equal rows would all go the
// same way, and whether a row is certified on would depend on its label.
QuarterAndRest DrawQuarter(std::span<const uint64_t> contents, std::span<const uint64_t> groups,
                           uint64_t seed) {
  const std::vector<size_t> order = RowsSortedBy(contents.size(), [&](size_t row) {
    return std::pair(groups.empty() ? 0 : groups[row], contents[row]);
  });
  const auto unit_at = [&](size_t place) { return groups.empty() ? place : groups[order[place]]; };
  size_t units = 0;
  ForEachRun(order.size(), unit_at, [&units](size_t, size_t) { ++units; });
  size_t wanted = units / 4;
  Random random(seed, kQuarterStream);
  QuarterAndRest parts;
  ForEachRun(order.size(), unit_at, [&](size_t begin, size_t end) {
    const bool drawn = random.Below(units--) < wanted;
    if (drawn) --wanted;
    for (size_t place = begin; place < end; ++place) {
      (drawn ? parts.quarter : parts.rest).push_back(order[place]);
    }
  });
  return parts;
}

}  // namespace neural::metrics
