#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "neural/core/matrix_view.h"
#include "neural/core/tensor.h"

namespace neural {

// A matrix of floats, in memory that someone else owns, that is stored as panels: blocks of
// neighbouring columns, each row-major on its own. Cheap to copy. Indices are not checked.
template <typename T>
class PanelView {
 public:
  PanelView() = default;
  // The next panel, of the same size as `first`, begins `panel_stride` elements after it.
  PanelView(MatrixView<T> first, size_t panel_stride, size_t columns)
      : first_(first), panel_stride_(panel_stride), columns_(columns) {}
  // NOLINTNEXTLINE(google-explicit-constructor): a plain matrix is a single panel.
  PanelView(MatrixView<T> matrix) : PanelView(matrix, 0, matrix.columns()) {}

  // NOLINTNEXTLINE(google-explicit-constructor): as T* converts to const T*.
  operator PanelView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return PanelView<const T>(first_, panel_stride_, 0).Columns(skipped_, skipped_ + columns_);
  }

  size_t rows() const { return first_.rows(); }
  size_t columns() const { return columns_; }

  T& operator()(size_t row, size_t column) const { return PanelFrom(column)(row, 0); }

  PanelView Rows(size_t begin, size_t end) const {
    PanelView part = *this;
    part.first_ = first_.Rows(begin, end);
    return part;
  }
  PanelView Columns(size_t begin, size_t end) const {
    PanelView part = *this;
    part.skipped_ += begin;
    part.columns_ = end - begin;
    return part;
  }

  // The columns from `column` to the end of its panel.
  MatrixView<T> PanelFrom(size_t column) const {
    const size_t panel = (skipped_ + column) / first_.columns();
    const size_t within = (skipped_ + column) % first_.columns();
    return {first_.data() + panel * panel_stride_ + within, rows(),
            std::min(first_.columns() - within, columns_ - column), first_.stride()};
  }

  // Calls visit(first column, panel), from left to right.
  template <typename Visit>
  void ForEachPanel(const Visit& visit) const {
    for (size_t column = 0; column < columns_;) {
      const MatrixView<T> panel = PanelFrom(column);
      visit(column, panel);
      column += panel.columns();
    }
  }

  // A row-major copy.
  Tensor ToTensor() const {
    Tensor copy({rows(), columns()});
    ForEachPanel([&](size_t column, MatrixView<T> panel) {
      for (size_t row = 0; row < rows(); ++row)
        std::ranges::copy(panel.Row(row), &copy(row, column));
    });
    return copy;
  }

  // Copies in a matrix of the same size.
  void Assign(MatrixView<const float> values) const {
    ForEachPanel([&](size_t column, MatrixView<T> panel) {
      for (size_t row = 0; row < rows(); ++row) {
        std::copy_n(&values(row, column), panel.columns(), &panel(row, 0));
      }
    });
  }

 private:
  MatrixView<T> first_;
  size_t panel_stride_ = 0;
  size_t skipped_ = 0;  // Columns of `first_` and its followers that come before this view.
  size_t columns_ = 0;
};

}  // namespace neural
