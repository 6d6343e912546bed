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
    const size_t bytes = capacity * sizeof(Key);
    void* grown = std::realloc(data_.get(), bytes);
    if (grown == nullptr) throw std::bad_alloc();
    std::ignore = data_.release();
    data_.reset(static_cast<Key*>(grown));
    capacity_ = capacity;
    if (bytes > kMostBytesInSmallPages) PreferHugePages(grown, bytes);
  }

  // Huge pages repay their clearing only on a long array: a virtual machine may have to get each
  // from its host first, and the last one of each class stays mostly unused.
  static constexpr size_t kMostBytesInSmallPages = size_t{16} << 20U;

  std::unique_ptr<Key, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace neural::metrics
