#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace neural::text {

// A hash table for keys that are hashes already and never 0. Each n-gram of each text is looked up
// in one, which std::unordered_map does several times as slowly.
template <typename Value>
class KeyTable {
 public:
  struct Slot {
    uint64_t key = 0;
    Value value{};
  };

  // With room for at least this many keys. It does not grow.
  explicit KeyTable(size_t keys)
      : slots_(std::bit_ceil(std::max<size_t>(2 * keys, 2))),
        shift_(std::countl_zero(slots_.size() - 1)) {}

  size_t room() const { return slots_.size() / 2; }
  std::span<const Slot> slots() const { return slots_; }

  // The slot of this key, or else the free one where it belongs, whose key is 0.
  const Slot& Find(uint64_t key) const { return slots_[PlaceOf(key)]; }
  Slot& Find(uint64_t key) { return slots_[PlaceOf(key)]; }

  void Prefetch(uint64_t key) const { __builtin_prefetch(&slots_[key >> shift_]); }

 private:
  size_t PlaceOf(uint64_t key) const {
    size_t place = key >> shift_;
    while (slots_[place].key != key && slots_[place].key != 0) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return place;
  }

  std::vector<Slot> slots_;
  unsigned shift_;
};

}  // namespace neural::text
