#include "data/related/groups.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace neural::data {
namespace {

// A hash table from a key to the earliest row that has it, which threads fill together.
class EarliestRows {
 public:
  EarliestRows(std::span<const uint64_t> keys, ThreadPool& pool)
      : keys_(keys), slots_(std::min<size_t>(keys.size() * 3 / 2 + 1, UINT32_MAX)) {
    ForEachRunOfRows(slots_.size(), pool, [this](size_t begin, size_t end) {
      std::fill_n(&slots_[begin], end - begin, 0);
    });
  }

  // Slots are far apart in memory, and so are the keys that they lead to.
  void FetchSlot(size_t row) const { __builtin_prefetch(&slots_[HomeOf(row)], 1); }
  void FetchKey(size_t row) const {
    const uint32_t held = HeldIn(HomeOf(row));
    __builtin_prefetch(&keys_[held == 0 ? row : held - 1]);
  }

  // Returns the slot of the row's key.
  uint32_t Add(uint32_t row) {
    for (size_t slot = HomeOf(row);; slot = slot + 1 == slots_.size() ? 0 : slot + 1) {
      uint32_t held = HeldIn(slot);
      while (held == 0 || keys_[held - 1] == keys_[row]) {
        if ((held != 0 && held <= row) ||
            __atomic_compare_exchange_n(&slots_[slot], &held, row + 1, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
          return slot;
        }
      }
    }
  }

  uint32_t RowIn(uint32_t slot) const { return HeldIn(slot) - 1; }

 private:
  uint32_t HeldIn(size_t slot) const { return __atomic_load_n(&slots_[slot], __ATOMIC_RELAXED); }
  size_t HomeOf(size_t row) const {
    return (keys_[row] * 0x9E3779B97F4A7C15 >> 32U) * slots_.size() >> 32U;
  }

  std::span<const uint64_t> keys_;
  RowValues<uint32_t> slots_;  // A row plus 1, or 0 where empty.
};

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
  constexpr size_t kRowsAhead = 16;
  EarliestRows earliest(keys, pool);
  return Groups(keys.size(), [&](std::span<uint32_t> first) {
    ForEachRunOfRows(keys.size(), pool, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        if (row + 2 * kRowsAhead < end) {
          earliest.FetchSlot(row + 2 * kRowsAhead);
          earliest.FetchKey(row + kRowsAhead);
        }
        if (keys[row] != kNoKey) first[row] = earliest.Add(row);
      }
    });
    ForEachRunOfRows(keys.size(), pool, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        first[row] = keys[row] == kNoKey ? row : earliest.RowIn(first[row]);
      }
    });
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
