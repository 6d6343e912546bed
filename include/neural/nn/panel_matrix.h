#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "neural/core/panel_view.h"
#include "neural/core/tensor.h"
#include "neural/nn/padded_matrix.h"

namespace neural::nn {

// Owns a matrix, at first all zeros, as panels whose rows are whole cache lines. Threads that write
// different panels then stay far apart. In one row-major matrix, each core's prefetcher would run
// on past the end of its columns and keep taking the next core's lines.
class PanelMatrix {
 public:
  PanelMatrix() = default;
  PanelMatrix(size_t rows, size_t columns)
      : rows_(rows),
        columns_(columns),
        width_(PanelWidth(columns)),
        values_({(columns + width_ - 1) / width_, rows, width_}) {}

  // Four or five lines, whichever divides more evenly among 2, 4 or 8 threads.
  static size_t PanelWidth(size_t columns) {
    const size_t lines = std::max<size_t>((columns + kLine - 1) / kLine, 1);
    if (lines <= 5) return lines * kLine;
    return (lines > 4 * std::bit_ceil((lines + 4) / 5) ? 5 : 4) * kLine;
  }

  PanelView<float> view() {
    return {{values_.values().data(), rows_, width_}, rows_ * width_, columns_};
  }
  PanelView<const float> view() const {
    return {{values_.values().data(), rows_, width_}, rows_ * width_, columns_};
  }

 private:
  static constexpr size_t kLine = PaddedMatrix::kLine;

  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t width_ = kLine;
  Tensor values_;  // [panels][rows][width]
};

}  // namespace neural::nn
