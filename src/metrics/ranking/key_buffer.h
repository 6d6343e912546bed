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
    if (size_ + count > capacity_) {
      const size_t capacity = std::max(size_ + count, 2 * capacity_);
      void* grown = std::realloc(data_.get(), capacity * sizeof(Key));
      if (grown == nullptr) throw std::bad_alloc();
      [[maybe_unused]] const Key* moved = data_.release();
      data_.reset(static_cast<Key*>(grown));
      capacity_ = capacity;
      PreferHugePages(grown, capacity * sizeof(Key));
    }
    return data_.get() + size_;
  }
  void SetEnd(Key* end) { size_ = end - data_.get(); }

  void Append(std::span<const Key> more) { SetEnd(std::ranges::copy(more, Room(more.size())).out); }

 private:
  struct Free {
    void operator()(Key* data) const { std::free(data); }
  };

  std::unique_ptr<Key, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace neural::metrics
