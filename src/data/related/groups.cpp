#include "data/related/groups.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "core/hash.h"

namespace neural::data {

Groups::Groups(std::vector<uint32_t> first) : rows_(first.size()) {
  for (size_t row = 0; row < rows_; ++row) count_ += first[row] == row ? 1 : 0;
  if (!any_related()) return;
  first_ = std::move(first);
  sizes_.resize(rows_);
  for (const uint32_t row : first_) ++sizes_[row];
}

Groups Groups::OfEqualKeys(std::span<const uint64_t> keys) {
  constexpr uint32_t kFree = std::numeric_limits<uint32_t>::max();
  constexpr size_t kLookAhead = 16;
  std::vector<uint32_t> slots(std::bit_ceil(2 * keys.size()), kFree);
  const size_t mask = slots.size() - 1;
  std::vector<uint32_t> first(keys.size());
  for (uint32_t row = 0; row < keys.size(); ++row) {
    if (row + kLookAhead < keys.size()) __builtin_prefetch(&slots[keys[row + kLookAhead] & mask]);
    first[row] = row;
    if (keys[row] == kNoKey) continue;
    size_t slot = keys[row] & mask;
    while (slots[slot] != kFree && keys[slots[slot]] != keys[row]) slot = (slot + 1) & mask;
    if (slots[slot] == kFree) slots[slot] = row;
    first[row] = slots[slot];
  }
  return Groups(std::move(first));
}

size_t Groups::LargestSize() const { return sizes_.empty() ? 1 : std::ranges::max(sizes_); }

size_t Groups::RelatedRows() const {
  return sizes_.empty() ? 0 : rows_ - std::ranges::count(sizes_, 1U);
}

Groups Groups::JoinedWith(const Groups& other) const {
  if (!other.any_related()) return *this;
  if (!any_related()) return other;
  // Union-find, in which a row's parent is never a later row.
  std::vector<uint32_t> parent = first_;
  const auto root_of = [&parent](uint32_t row) {
    while (parent[row] != row) row = parent[row] = parent[parent[row]];
    return row;
  };
  for (uint32_t row = 0; row < rows_; ++row) {
    const uint32_t own = root_of(row);
    const uint32_t others = root_of(other.first_[row]);
    parent[std::max(own, others)] = std::min(own, others);
  }
  for (uint32_t& row : parent) row = parent[row];
  return Groups(std::move(parent));
}

Groups Groups::Among(std::span<const size_t> rows) const {
  if (!any_related()) return Groups(rows.size());
  std::vector<uint64_t> keys;
  keys.reserve(rows.size());
  for (const size_t row : rows) keys.push_back(HashPair(1, first_[row]));
  return OfEqualKeys(keys);
}

}  // namespace neural::data
