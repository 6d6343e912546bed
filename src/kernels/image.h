#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// Here nothing needs padding.
namespace neural::kernels {

struct ByteImage {
  const uint8_t* pixels;
  size_t height;
  size_t width;
  // A pixel's value is pixel * scale + offset.
  float scale;
  float offset;
};

// Writes the image's values, row by row.
void ScalePixels(ByteImage image, std::span<float> out);

// A grid of knots, spread evenly from corner to corner of the output, and for each the point of the
// input that it shows, in pixels. Points between knots follow them bilinearly.
struct WarpGrid {
  static constexpr size_t kKnots = 5;
  using Coordinates = std::array<std::array<float, kKnots>, kKnots>;  // [down][across]
  Coordinates x;
  Coordinates y;
};

// Writes the values of the warped image, sampled bilinearly; beyond the edge, the edge goes on.
// The image must be at least 2 x 2. `scratch` and `out` have an element for each pixel.
void WarpPixels(ByteImage image, const WarpGrid& grid, std::span<int32_t> scratch,
                std::span<float> out);

}  // namespace neural::kernels
