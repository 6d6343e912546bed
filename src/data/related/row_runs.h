#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "core/os/machine.h"
#include "neural/core/thread_pool.h"

namespace neural::data {

// Calls work(begin, end), on several threads, for runs that together are all the rows.
template <typename Work>
void ForEachRunOfRows(size_t rows, ThreadPool& pool, const Work& work) {
  constexpr size_t kRowsInARun = 16'384;
  pool.ParallelFor((rows + kRowsInARun - 1) / kRowsInARun, [&](size_t run) {
    work(run * kRowsInARun, std::min(rows, (run + 1) * kRowsInARun));
  });
}

// A value for each row. Unlike a vector's, its memory is first touched by the threads that fill it,
// and that is much of the cost.
template <typename Value>
class RowValues {
 public:
  explicit RowValues(size_t rows) : values_(new Value[rows]), rows_(rows) {
    PreferHugePages(values_.get(), rows * sizeof(Value));
  }

  Value& operator[](size_t row) { return values_[row]; }
  const Value& operator[](size_t row) const { return values_[row]; }
  size_t size() const { return rows_; }
  std::span<Value> span() { return {values_.get(), rows_}; }
  std::span<const Value> span() const { return {values_.get(), rows_}; }

 private:
  std::unique_ptr<Value[]> values_;  // NOLINT(modernize-avoid-c-arrays)
  size_t rows_;
};

}  // namespace neural::data
