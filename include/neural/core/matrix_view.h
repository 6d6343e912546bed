#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

namespace neural {

// Rows of numbers in memory that someone else owns. Cheap to copy; pass it by value.
template <typename T>
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(T* data, size_t rows, size_t columns) : MatrixView(data, rows, columns, columns) {}
  // `stride` is the number of elements from the start of one row to the start of the next.
  MatrixView(T* data, size_t rows, size_t columns, size_t stride)
      : data_(data), rows_(rows), columns_(columns), stride_(stride) {}

  // NOLINTNEXTLINE(google-explicit-constructor): as T* converts to const T*.
  operator MatrixView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data_, rows_, columns_, stride_};
  }

  T* data() const { return data_; }
  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t stride() const { return stride_; }

  // Indices are not checked.
  T& operator()(size_t row, size_t column) const { return data_[row * stride_ + column]; }
  std::span<T> Row(size_t row) const { return {data_ + row * stride_, columns_}; }
  MatrixView Rows(size_t begin, size_t end) const {
    return {data_ + begin * stride_, end - begin, columns_, stride_};
  }
  MatrixView Columns(size_t begin, size_t end) const {
    return {data_ + begin, rows_, end - begin, stride_};
  }

 private:
  T* data_ = nullptr;
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t stride_ = 0;
};

}  // namespace neural
