#include "data/related/groups.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "kernels/sort.h"

namespace neural::data {

Groups::Groups(std::vector<uint32_t> first) : rows_(first.size()) {
  for (size_t row = 0; row < rows_; ++row) count_ += first[row] == row ? 1 : 0;
  if (!any_related()) return;
  first_ = std::move(first);
  sizes_.resize(rows_);
  for (const uint32_t row : first_) ++sizes_[row];
}

Groups Groups::OfEqualKeys(std::span<const uint64_t> keys) {
  // Each row's number takes the place of its key's last bits, so that one sort of plain integers
  // brings equal keys together, in the order of their rows.
  const uint64_t row_bits = std::bit_ceil(keys.size()) - 1;
  std::vector<uint64_t> sorted;
  sorted.reserve(keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    if (keys[row] != kNoKey) sorted.push_back((keys[row] * 0x9E3779B97F4A7C15 & ~row_bits) | row);
  }
  kernels::SortKeys(sorted);
  const auto may_be_equal = [row_bits](uint64_t a, uint64_t b) { return (a ^ b) <= row_bits; };
  if (std::ranges::adjacent_find(sorted, may_be_equal) == sorted.end()) return Groups(keys.size());
  std::vector<uint32_t> first(keys.size());
  std::iota(first.begin(), first.end(), 0);
  for (size_t i = 1, start = 0; i < sorted.size(); ++i) {
    if (!may_be_equal(sorted[start], sorted[i])) {
      start = i;
      continue;
    }
    size_t equal = start;
    while (keys[sorted[equal] & row_bits] != keys[sorted[i] & row_bits]) ++equal;
    first[sorted[i] & row_bits] = sorted[equal] & row_bits;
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
    if (other.first_[row] == row) continue;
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
  for (const size_t row : rows) keys.push_back(uint64_t{first_[row]} + 1);
  return OfEqualKeys(keys);
}

}  // namespace neural::data
