#include "data/related/groups.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace neural::data {
namespace {

constexpr size_t kMostKeyShares = 8;
constexpr size_t kLeastKeysInAShare = 16'384;

// Its upper half picks a slot, and its lower half a share.
uint64_t Scattered(uint64_t key) { return key * 0x9E3779B97F4A7C15; }

// Writes the earliest row with the same key, for the rows of one share of the keys. Each share has
// a hash table of its own, so that threads never wait for each other's slots.
void FindEarliestRows(std::span<const uint64_t> keys, size_t share, size_t shares,
                      std::span<uint32_t> earliest) {
  RowValues<uint32_t> rows(keys.size());
  size_t count = 0;
  for (uint32_t row = 0; row < keys.size(); ++row) {
    rows[count] = row;
    count += (Scattered(keys[row]) & UINT32_MAX) * shares >> 32U == share ? 1 : 0;
  }
  RowValues<uint32_t> slots(std::min<size_t>(2 * count + 1, UINT32_MAX));
  std::ranges::fill(slots.span(), 0);  // A row plus 1, or 0 where empty.
  const auto home_of = [&](size_t i) {
    return (Scattered(keys[rows[i]]) >> 32U) * slots.size() >> 32U;
  };
  for (size_t i = 0; i < count; ++i) {
    // Slots are far apart in memory, and so are the keys that they lead to.
    constexpr size_t kAhead = 16;
    if (i + 2 * kAhead < count) {
      __builtin_prefetch(&slots[home_of(i + 2 * kAhead)], 1);
      __builtin_prefetch(&keys[std::max(slots[home_of(i + kAhead)], 1U) - 1]);
    }
    const uint32_t row = rows[i];
    size_t slot = home_of(i);
    while (slots[slot] != 0 && keys[slots[slot] - 1] != keys[row]) {
      slot = slot + 1 == slots.size() ? 0 : slot + 1;
    }
    if (slots[slot] == 0) slots[slot] = row + 1;
    earliest[row] = keys[row] == Groups::kNoKey ? row : slots[slot] - 1;
  }
}

}  // namespace

template <typename Fill>
Groups::Groups(size_t rows, const Fill& fill) : rows_(rows) {
  auto memory = std::make_shared<RowValues<uint32_t>>(2 * rows);
  const std::span<uint32_t> first = memory->span().first(rows);
  const std::span<uint32_t> sizes = memory->span().last(rows);
  fill(first);
  size_t count = 0;
  for (uint32_t row = 0; row < rows; ++row) count += first[row] == row ? 1 : 0;
  count_ = count;
  if (!any_related()) return;
  std::ranges::fill(sizes, 0);
  for (const uint32_t row : first) ++sizes[row];
  memory_ = std::move(memory);
  first_ = first;
  sizes_ = sizes;
}

Groups::Groups(std::span<const uint32_t> first)
    : Groups(first.size(),
             [first](std::span<uint32_t> out) { std::ranges::copy(first, out.begin()); }) {}

Groups Groups::OfEqualKeys(std::span<const uint64_t> keys, ThreadPool& pool) {
  const size_t shares =
      std::min({pool.threads(), kMostKeyShares, 1 + keys.size() / kLeastKeysInAShare});
  return Groups(keys.size(), [&](std::span<uint32_t> first) {
    pool.ParallelFor(shares, [&](size_t share) { FindEarliestRows(keys, share, shares, first); });
  });
}

Groups Groups::OfEqualKeys(std::span<const uint64_t> keys) {
  ThreadPool one_thread(1);
  return OfEqualKeys(keys, one_thread);
}

size_t Groups::LargestSize() const { return sizes_.empty() ? 1 : std::ranges::max(sizes_); }

size_t Groups::RelatedRows() const {
  return sizes_.empty() ? 0 : rows_ - std::ranges::count(sizes_, 1U);
}

bool Groups::Hold(const Groups& other) const {
  for (size_t row = 0; row < rows_; ++row) {
    if (first_[other.first_[row]] != first_[row]) return false;
  }
  return true;
}

Groups Groups::JoinedWith(const Groups& other) const {
  if (!other.any_related()) return *this;
  if (!any_related()) return other;
  if (other.count_ < count_) return other.JoinedWith(*this);  // Then fewer links are followed.
  if (Hold(other)) return *this;  // As when copies of a row have its customer.
  // Union-find, in which a row's parent is never a later row.
  return Groups(rows_, [&](std::span<uint32_t> parent) {
    std::ranges::copy(first_, parent.begin());
    const auto root_of = [parent](uint32_t row) {
      while (parent[row] != row) row = parent[row] = parent[parent[row]];
      return row;
    };
    for (uint32_t row = 0; row < rows_; ++row) {
      if (other.first_[row] == row) continue;
      const uint32_t own = root_of(row);
      const uint32_t others = root_of(other.first_[row]);
      parent[std::max(own, others)] = std::min(own, others);
    }
    for (uint32_t& row : parent) row = parent[row];
  });
}

Groups Groups::Among(std::span<const size_t> rows) const {
  if (!any_related()) return Groups(rows.size());
  std::vector<uint64_t> keys;
  keys.reserve(rows.size());
  for (const size_t row : rows) keys.push_back(uint64_t{first_[row]} + 1);
  return OfEqualKeys(keys);
}

bool LinksMostRows(const Groups& one, const Groups& other, const Groups& joined) {
  const size_t largest = joined.LargestSize();
  return 2 * largest > joined.rows() &&
         largest > 2 * std::max(one.LargestSize(), other.LargestSize());
}

}  // namespace neural::data
