#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

#include "core/os/machine.h"

namespace neural::metrics {

// A growing array of integers. Unlike std::vector it leaves new room untouched, and it grows by
// realloc, which remaps a large block rather than copying it: peak memory is the keys alone.
template <typename Key>
class KeyBuffer {
 public:
  KeyBuffer() = default;
  KeyBuffer(const KeyBuffer& other) { Append(other.keys()); }
  KeyBuffer& operator=(const KeyBuffer&) = delete;

  size_t size() const { return size_; }
  std::span<Key> keys() { return {data_.get(), size_}; }
  std::span<const Key> keys() const { return {data_.get(), size_}; }

  // The end of the keys, with room for `count` more. SetEnd() then says how many were written.
  Key* Room(size_t count) {
    if (size_ + count > capacity_) Grow(std::max(size_ + count, 2 * capacity_));
    return data_.get() + size_;
  }
  void SetEnd(Key* end) { size_ = end - data_.get(); }

  void Append(std::span<const Key> more) { SetEnd(std::ranges::copy(more, Room(more.size())).out); }

 private:
  struct Free {
    void operator()(Key* data) const { std::free(data); }
  };

  void Grow(size_t capacity) {
    // Past one megabyte it moves once to a block that large pages can back from its first byte.
    constexpr size_t kSmallBytes = size_t{1} << 20U;
    constexpr size_t kFirstLargeBytes = size_t{16} << 20U;
    size_t bytes = capacity * sizeof(Key);
    const bool moves = bytes > kSmallBytes && bytes <= kFirstLargeBytes;
    if (moves) bytes = kFirstLargeBytes;
    auto* grown = static_cast<Key*>(moves ? std::aligned_alloc(kHugePageBytes, bytes)
                                          : std::realloc(data_.get(), bytes));
    if (grown == nullptr) throw std::bad_alloc();
    PreferHugePages(grown, bytes);
    if (moves) {
      std::ranges::copy(keys(), grown);
    } else {
      [[maybe_unused]] const Key* reallocated = data_.release();
    }
    data_.reset(grown);
    capacity_ = bytes / sizeof(Key);
  }

  std::unique_ptr<Key, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace neural::metrics
