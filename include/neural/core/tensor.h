#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <vector>

#include "neural/core/matrix_view.h"

namespace neural {

// Owns float32 values in row-major order, aligned to a cache line. Copies are deep.
//
// As a matrix, its first dimension counts the rows and all others make up one row: shape {n} is n
// rows of one value, and {n, 28, 28} is n rows of 784.
class Tensor {
 public:
  using Shape = std::vector<size_t>;

  Tensor() = default;
  // All zeros.
  explicit Tensor(Shape shape);
  // Throws Error unless `values` fills the shape exactly.
  Tensor(Shape shape, std::span<const float> values);
  Tensor(Shape shape, std::initializer_list<float> values);

  const Shape& shape() const { return shape_; }
  size_t size() const { return values_.size(); }
  size_t rows() const { return shape_.empty() ? 0 : shape_.front(); }
  size_t columns() const { return columns_; }

  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  MatrixView<float> view() { return {values_.data(), rows(), columns_}; }
  MatrixView<const float> view() const { return {values_.data(), rows(), columns_}; }
  // NOLINTNEXTLINE(google-explicit-constructor): as a string converts to a string_view.
  operator MatrixView<const float>() const { return view(); }

  // Indices are not checked.
  float& operator()(size_t row, size_t column) { return values_[row * columns_ + column]; }
  float operator()(size_t row, size_t column) const { return values_[row * columns_ + column]; }

  bool operator==(const Tensor&) const = default;

 private:
  template <typename T>
  struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t kAlignment{64};
    T* allocate(size_t count) {
      return static_cast<T*>(::operator new(count * sizeof(T), kAlignment));
    }
    void deallocate(T* values, size_t /*count*/) { ::operator delete(values, kAlignment); }
    bool operator==(const CacheLineAllocator&) const = default;
  };

  Shape shape_;
  size_t columns_ = 0;
  std::vector<float, CacheLineAllocator<float>> values_;
};

}  // namespace neural
