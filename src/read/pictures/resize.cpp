#include "read/pictures/resize.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace neural::io {
namespace {

// `values` is `old_count` lines of equal length. Returns `count` lines.
std::vector<uint8_t> ResampleLines(const std::vector<uint8_t>& values, size_t old_count,
                                   size_t count) {
  const size_t length = values.size() / old_count;
  const double step = static_cast<double>(old_count) / static_cast<double>(count);
  const double reach = std::max(step, 1.0);
  std::vector<uint8_t> resampled(count * length);
  std::vector<float> sums(length);
  for (size_t line = 0; line < count; ++line) {
    const double centre = (line + 0.5) * step - 0.5;
    std::ranges::fill(sums, 0.0F);
    float total = 0;
    const auto first = static_cast<size_t>(std::max(std::ceil(centre - reach), 0.0));
    for (size_t old = first; old < old_count && old < centre + reach; ++old) {
      const auto weight = static_cast<float>(1 - std::abs(old - centre) / reach);
      const uint8_t* from = &values[old * length];
      for (size_t i = 0; i < length; ++i) sums[i] += weight * from[i];
      total += weight;
    }
    uint8_t* to = &resampled[line * length];
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): no sum is negative, and this vectorises.
    for (size_t i = 0; i < length; ++i) to[i] = static_cast<uint8_t>(sums[i] / total + 0.5F);
  }
  return resampled;
}

Picture WithHeight(Picture picture, size_t height) {
  if (picture.shape.height != height) {
    picture.pixels = ResampleLines(picture.pixels, picture.shape.height, height);
  }
  picture.shape.height = height;
  return picture;
}

Picture WithWidth(Picture picture, size_t width) {
  if (picture.shape.width == width) return picture;
  const Orientation sideways{.transposes = true};
  return sideways.Turn(WithHeight(sideways.Turn(std::move(picture)), width));
}

}  // namespace

Picture Resize(Picture picture, size_t height, size_t width) {
  // What shrinks goes first, or a very long and thin picture would grow huge in between.
  if (picture.shape.height < height)
    return WithHeight(WithWidth(std::move(picture), width), height);
  return WithWidth(WithHeight(std::move(picture), height), width);
}

Orientation Orientation::OfExif(int code) {
  return {.transposes = code >= 5 && code <= 8,
          .mirrors_across = code == 2 || code == 3 || code == 6 || code == 7,
          .mirrors_down = code == 3 || code == 4 || code == 7 || code == 8};
}

data::ImageShape Orientation::Turn(data::ImageShape shape) const {
  if (transposes) std::swap(shape.height, shape.width);
  return shape;
}

Picture Orientation::Turn(Picture picture) const {
  if (!transposes && !mirrors_across && !mirrors_down) return picture;
  Picture turned{Turn(picture.shape), std::vector<uint8_t>(picture.pixels.size())};
  const auto [height, width, channels] = turned.shape;
  uint8_t* to = turned.pixels.data();
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      const size_t down = mirrors_down ? height - 1 - y : y;
      const size_t across = mirrors_across ? width - 1 - x : x;
      const size_t pixel = transposes ? across * height + down : down * width + across;
      for (size_t i = 0; i < channels; ++i) *to++ = picture.pixels[pixel * channels + i];
    }
  }
  return turned;
}

}  // namespace neural::io
