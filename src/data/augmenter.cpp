#include "data/augmenter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "data/byte_image.h"
#include "neural/core/error.h"

namespace neural::data {
namespace {

void CheckDistortionLimit(const char* name, float limit, float most) {
  if (!(limit >= 0 && limit <= most)) {
    throw Error(
        fmt::format("The augmentation's {} is {}, but must be from 0 to {}.", name, limit, most));
  }
}

// An affine map survives bilinear interpolation, so one grid carries all four distortions.
kernels::WarpGrid DrawWarpGrid(ImageShape shape, const Augmentation& limits, Random& random) {
  const auto within = [&random](double limit) { return (2 * random.Uniform() - 1) * limit; };
  const double width = shape.width - 1.0;
  const double height = shape.height - 1.0;
  const double angle = within(limits.rotation_degrees * std::numbers::pi / 180);
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  const double centre_x = width * (0.5 + within(limits.shift));
  const double centre_y = height * (0.5 + within(limits.shift));
  const double span_x = width / (1 + within(limits.scale));
  const double span_y = height / (1 + within(limits.scale));

  constexpr size_t kKnots = kernels::WarpGrid::kKnots;
  kernels::WarpGrid grid;
  for (size_t down = 0; down < kKnots; ++down) {
    for (size_t across = 0; across < kKnots; ++across) {
      const double x = span_x * (across / (kKnots - 1.0) - 0.5);
      const double y = span_y * (down / (kKnots - 1.0) - 0.5);
      grid.x[down][across] = centre_x + cosine * x - sine * y + width * within(limits.elastic);
      grid.y[down][across] = centre_y + sine * x + cosine * y + height * within(limits.elastic);
    }
  }
  return grid;
}

}  // namespace

Augmenter::Augmenter(const Dataset& images, Augmentation limits)
    : images_(images),
      shape_(images.image_shape().value_or(ImageShape{})),
      limits_(limits),
      scratch_(shape_.values()),
      moved_(shape_.values()),
      channel_(shape_.height * shape_.width),
      warped_channel_(channel_.size()) {
  if (shape_.height < 2 || shape_.width < 2) {
    throw Error("Only images of at least 2 x 2 pixels can be augmented.", "Leave out --augment.",
                "augment");
  }
  CheckDistortionLimit("shift", limits.shift, 1);
  CheckDistortionLimit("rotation", limits.rotation_degrees, 180);
  CheckDistortionLimit("scale", limits.scale, 0.9F);
  CheckDistortionLimit("elastic distortion", limits.elastic, 1);
  if (const size_t side = std::min(shape_.height, shape_.width); limits.shift_pixels >= side) {
    throw Error(fmt::format("A shift of {} pixels would leave nothing of an image of {} x {}.",
                            limits.shift_pixels, shape_.height, shape_.width),
                fmt::format("Give --shift less than {}.", side), "shift");
  }
}

void Augmenter::CopyRow(size_t row, Random& random, std::span<float> out) {
  kernels::ByteImage image = ByteImageOf(images_, row);
  if (limits_.shift_pixels > 0 || limits_.flip) {
    ShiftAndFlip(image.pixels, random);
    image.pixels = moved_.data();
  }
  if (std::max({limits_.shift, limits_.rotation_degrees, limits_.scale, limits_.elastic}) == 0) {
    kernels::ScalePixels(image, out);
  } else if (shape_.channels == 1) {
    kernels::WarpPixels(image, DrawWarpGrid(shape_, limits_, random), scratch_, out);
  } else {
    WarpChannels(image, DrawWarpGrid(shape_, limits_, random), out);
  }
}

void Augmenter::ShiftAndFlip(const uint8_t* pixels, Random& random) {
  const auto [height, width, channels] = shape_;
  const size_t most = limits_.shift_pixels;
  const size_t down = random.Below(2 * most + 1);
  const size_t across = random.Below(2 * most + 1);
  const bool flips = limits_.flip && random.Below(2) == 1;
  // Where a place comes from. Beyond the image its edge goes on.
  const auto source = [most](size_t place, size_t size) {
    return std::clamp(place, most, most + size - 1) - most;
  };
  const size_t row_values = width * channels;
  int32_t* columns = scratch_.data();
  for (size_t x = 0; x < width; ++x) {
    const size_t first = source((flips ? width - 1 - x : x) + across, width) * channels;
    for (size_t i = 0; i < channels; ++i) columns[x * channels + i] = first + i;
  }
  for (size_t y = 0; y < height; ++y) {
    const uint8_t* from = pixels + source(y + down, height) * row_values;
    uint8_t* to = &moved_[y * row_values];
    for (size_t i = 0; i < row_values; ++i) to[i] = from[columns[i]];
  }
}

void Augmenter::WarpChannels(kernels::ByteImage image, const kernels::WarpGrid& grid,
                             std::span<float> out) {
  const size_t step = shape_.channels;
  for (size_t first = 0; first < step; ++first) {
    for (size_t i = 0; i < channel_.size(); ++i) channel_[i] = image.pixels[first + i * step];
    kernels::WarpPixels({channel_.data(), shape_.height, shape_.width, image.scale, image.offset},
                        grid, scratch_, warped_channel_);
    for (size_t i = 0; i < channel_.size(); ++i) out[first + i * step] = warped_channel_[i];
  }
}

}  // namespace neural::data
