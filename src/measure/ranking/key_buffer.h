#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <tuple>
#include <utility>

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
    constexpr size_t kSmallBytes = size_t{1} << 20U;
    constexpr size_t kFirstLargeBytes = size_t{16} << 20U;
    const size_t bytes = capacity * sizeof(Key);
    if (bytes > kSmallBytes && bytes <= kFirstLargeBytes) return MoveToHugePages(kFirstLargeBytes);
    void* grown = std::realloc(data_.get(), bytes);
    if (grown != nullptr) std::ignore = data_.release();
    Adopt(grown, bytes);
  }

  // realloc gives no aligned block, and only an aligned one has huge pages from its first byte.
  void MoveToHugePages(size_t bytes) {
    KeyBuffer moved;
    moved.Adopt(std::aligned_alloc(kHugePageBytes, bytes), bytes);
    std::ranges::copy(keys(), moved.data_.get());
    data_ = std::move(moved.data_);
    capacity_ = moved.capacity_;
  }

  void Adopt(void* block, size_t bytes) {
    if (block == nullptr) throw std::bad_alloc();
    PreferHugePages(block, bytes);
    data_.reset(static_cast<Key*>(block));
    capacity_ = bytes / sizeof(Key);
  }

  std::unique_ptr<Key, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace neural::metrics
