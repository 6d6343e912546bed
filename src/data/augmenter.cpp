#include "data/augmenter.h"

#include <fmt/format.h>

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
    : images_(images), limits_(limits), scratch_(images.features()) {
  const ImageShape shape = images.image_shape().value_or(ImageShape{});
  if (shape.height < 2 || shape.width < 2) {
    throw Error("Only images of at least 2 x 2 pixels can be augmented.", "Leave out --augment.");
  }
  CheckDistortionLimit("shift", limits.shift, 1);
  CheckDistortionLimit("rotation", limits.rotation_degrees, 180);
  CheckDistortionLimit("scale", limits.scale, 0.9F);
  CheckDistortionLimit("elastic distortion", limits.elastic, 1);
}

void Augmenter::CopyRow(size_t row, Random& random, std::span<float> out) {
  kernels::WarpPixels(ByteImageOf(images_, row),
                      DrawWarpGrid(*images_.image_shape(), limits_, random), scratch_, out);
}

}  // namespace neural::data
