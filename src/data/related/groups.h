#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "data/related/row_runs.h"
#include "neural/core/thread_pool.h"

namespace neural::data {

// Which rows belong together. A group goes by its first row.
class Groups {
 public:
  static constexpr uint64_t kNoKey = 0;

  // Each row by itself.
  explicit Groups(size_t rows = 0) : rows_(rows), count_(rows) {}

  // From the first row of each row's group.
  explicit Groups(std::span<const uint32_t> first);

  // Rows with equal keys form a group. One with kNoKey is by itself.
  static Groups OfEqualKeys(std::span<const uint64_t> keys, ThreadPool& pool);
  static Groups OfEqualKeys(std::span<const uint64_t> keys);

  size_t rows() const { return rows_; }
  size_t count() const { return count_; }
  bool any_related() const { return count_ < rows_; }
  size_t FirstOf(size_t row) const { return first_.empty() ? row : first_[row]; }
  size_t SizeOf(size_t row) const { return first_.empty() ? 1 : sizes_[first_[row]]; }

  size_t LargestSize() const;
  size_t RelatedRows() const;  // Those that are not by themselves.

  // Rows are together in the result if a chain of groups of either kind leads from one to the
  // other.
  Groups JoinedWith(const Groups& other) const;

  // The groups among some rows, which are numbered by their place in `rows`.
  Groups Among(std::span<const size_t> rows) const;

 private:
  // `fill` writes the first row of each row's group.
  template <typename Fill>
  Groups(size_t rows, const Fill& fill);

  // Whether each group of `other` lies within one of these.
  bool Hold(const Groups& other) const;

  size_t rows_;
  size_t count_ = 0;
  // Copies share the memory of the two lists, which are empty where each row is by itself.
  std::shared_ptr<const RowValues<uint32_t>> memory_;
  std::span<const uint32_t> first_;
  std::span<const uint32_t> sizes_;  // A size stands at its group's first row.
};

// Whether joining two kinds of groups leaves little to split, as users and the articles that they
// read do.
bool LinksMostRows(const Groups& one, const Groups& other, const Groups& joined);

}  // namespace neural::data
