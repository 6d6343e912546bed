#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "core/hash.h"
#include "read/files/row_order.h"

namespace neural::workflows {

// The ids of a log, as their hashes in one flat table: a log may have many millions.
class SeenIds {
 public:
  // False if the id was seen before. A blank one names no row, and is always new.
  bool Add(std::string_view id) {
    if (id.empty()) return true;
    if (4 * count_ >= 3 * slots_.size()) Grow();
    return Insert(std::max<uint64_t>(1, HashBytes(io::IdKey(id))));
  }

 private:
  bool Insert(uint64_t hash) {
    const size_t mask = slots_.size() - 1;
    size_t slot = hash & mask;
    while (slots_[slot] != 0 && slots_[slot] != hash) slot = (slot + 1) & mask;
    if (std::exchange(slots_[slot], hash) == hash) return false;
    ++count_;
    return true;
  }

  void Grow() {
    const std::vector<uint64_t> earlier =
        std::exchange(slots_, std::vector<uint64_t>(std::max<size_t>(1024, 2 * slots_.size())));
    count_ = 0;
    for (const uint64_t hash : earlier) {
      if (hash != 0) Insert(hash);
    }
  }

  std::vector<uint64_t> slots_;  // 0 is free. Their number is a power of two.
  size_t count_ = 0;
};

}  // namespace neural::workflows
