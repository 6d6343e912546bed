#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "kernels/convolution/convolution.h"

// Where Winograd's method keeps its numbers. A picture is cut into tiles of 4 x 4 outputs. A tile,
// like a filter, becomes 36 points, and each point has a small matrix product of its own.
namespace neural::kernels {

inline constexpr size_t kPoints = 36;

// These three keep what one round of products touches within the second-level cache.
inline constexpr size_t kTilesAtOnce = 64;
inline constexpr size_t kPanelChannels = 64;
inline constexpr size_t kGradientRowsAtOnce = 16;

// A matrix for each point, [points][rows][columns].
template <typename T>
struct PointMatrices {
  PointMatrices(T* memory, size_t rows, size_t columns)
      : values(memory),
        row_stride(WholeLines(columns)),
        // An odd number of lines, so that the points of one value spread over the cache's sets.
        point_stride(rows * row_stride | kLineFloats) {}

  size_t floats() const { return kPoints * point_stride; }
  T* end() const { return values + floats(); }
  T* At(size_t row, size_t column) const { return values + row * row_stride + column; }

  T* values;
  size_t row_stride;
  size_t point_stride;
};

inline size_t PointFloats(size_t rows, size_t columns) {
  return PointMatrices<float>(nullptr, rows, columns).floats();
}

// Filters are [rows][columns] at each point, in panels of columns that follow one another.
template <typename T>
PointMatrices<T> FilterPanel(T* filters, size_t rows, size_t columns, size_t first_column) {
  return {filters + first_column / kPanelChannels * PointFloats(rows, kPanelChannels), rows,
          std::min(kPanelChannels, columns - first_column)};
}

inline size_t FilterFloats(size_t rows, size_t columns) {
  const size_t rest = columns % kPanelChannels;
  return columns / kPanelChannels * PointFloats(rows, kPanelChannels) +
         (rest > 0 ? PointFloats(rows, rest) : 0);
}

// A tile, by its picture and its first output.
struct TilePlace {
  size_t picture = 0;
  size_t y = 0;
  size_t x = 0;
};

// The tiles of some pictures, row by row, in runs of nearly equal length.
class TileRuns {
 public:
  TileRuns(const Convolution& shape, size_t pictures)
      : height_(shape.pools ? shape.height / 2 * 2 : shape.height),
        width_(shape.pools ? shape.width / 2 * 2 : shape.width),
        tiles_(pictures * ((height_ + 3) / 4) * ((width_ + 3) / 4)) {}

  size_t longest() const { return std::min(tiles_, kTilesAtOnce); }

  // Calls visit(std::span<const TilePlace>) for each run.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    std::array<TilePlace, kTilesAtOnce> places;
    TilePlace next;
    for (size_t left = tiles_; left > 0;) {
      const size_t runs = (left + kTilesAtOnce - 1) / kTilesAtOnce;
      const size_t count = (left + runs - 1) / runs;
      for (size_t i = 0; i < count; ++i) {
        places[i] = next;
        next.x += 4;
        if (next.x >= width_) next = {next.picture, next.y + 4, 0};
        if (next.y >= height_) next = {next.picture + 1, 0, 0};
      }
      visit(std::span<const TilePlace>(places.data(), count));
      left -= count;
    }
  }

 private:
  size_t height_;
  size_t width_;
  size_t tiles_;
};

}  // namespace neural::kernels
