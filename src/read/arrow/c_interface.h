#pragma once

#include <cstdint>

// The three structs of Arrow's C data and stream interfaces. Their layout is a frozen standard, so
// no Arrow library is needed to read what one hands over.
namespace neural::io {

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

// One of the three, which is released when it goes.
template <typename Struct>
class ArrowOwner {
 public:
  ArrowOwner() = default;
  ~ArrowOwner() { Emptied(); }
  ArrowOwner(const ArrowOwner&) = delete;
  ArrowOwner& operator=(const ArrowOwner&) = delete;

  explicit operator bool() const { return value_.release != nullptr; }
  Struct& operator*() { return value_; }
  Struct* operator->() { return &value_; }

  // Releases what it holds, and gives the place for a producer to fill.
  Struct* Emptied() {
    if (value_.release != nullptr) value_.release(&value_);
    value_ = {};
    return &value_;
  }

 private:
  Struct value_ = {};
};

}  // namespace neural::io
