#include "kernels/image.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "neural/core/random.h"
#include "support/every_target.h"

namespace neural::kernels {
namespace {

// at(down, across) between whole positions, with the edge going on for ever.
template <typename At>
double Bilinear(const At& at, double y, double x, size_t height, size_t width) {
  y = std::clamp(y, 0.0, height - 1.0);
  x = std::clamp(x, 0.0, width - 1.0);
  double sum = 0;
  for (const double down : {std::floor(y), std::floor(y) + 1}) {
    for (const double across : {std::floor(x), std::floor(x) + 1}) {
      const double weight = (1 - std::abs(y - down)) * (1 - std::abs(x - across));
      if (weight > 0) sum += weight * at(down, across);
    }
  }
  return sum;
}

void ExpectImageKernelsLikePlainLoops(size_t height, size_t width) {
  constexpr size_t kKnots = WarpGrid::kKnots;
  Random random(height, width);
  std::vector<uint8_t> pixels(height * width);
  for (uint8_t& pixel : pixels) pixel = random.Below(256);
  WarpGrid grid;
  for (size_t i = 0; i < kKnots * kKnots; ++i) {
    grid.x[i / kKnots][i % kKnots] = (1.5 * random.Uniform() - 0.25) * width;
    grid.y[i / kKnots][i % kKnots] = (1.5 * random.Uniform() - 0.25) * height;
  }
  std::vector<double> expected;
  for (size_t i = 0; i < pixels.size(); ++i) {
    const size_t row = i / width;
    const auto follow = [&](const WarpGrid::Coordinates& knots) {
      return Bilinear([&](size_t down, size_t across) { return knots[down][across]; },
                      row * (kKnots - 1.0) / (height - 1), i % width * (kKnots - 1.0) / (width - 1),
                      kKnots, kKnots);
    };
    expected.push_back(
        Bilinear([&](size_t down, size_t across) { return pixels[down * width + across]; },
                 follow(grid.y), follow(grid.x), height, width));
  }

  const ByteImage image = {pixels.data(), height, width, 0.01F, -1};
  testing::OnEveryTarget([&] {
    std::vector<float> out(pixels.size());
    ScalePixels(image, out);
    for (size_t i = 0; i < out.size(); ++i) ASSERT_EQ(out[i], pixels[i] * 0.01F - 1);
    std::vector<int32_t> scratch(pixels.size());
    WarpPixels(image, grid, scratch, out);
    for (size_t i = 0; i < out.size(); ++i) ASSERT_NEAR(out[i], expected[i] * 0.01 - 1, 1e-4) << i;
  });
}

TEST(Image, ScalesAndWarpsLikePlainLoopsOnEveryTarget) {
  ExpectImageKernelsLikePlainLoops(2, 2);
  ExpectImageKernelsLikePlainLoops(13, 3);
  ExpectImageKernelsLikePlainLoops(4, 16);
  ExpectImageKernelsLikePlainLoops(19, 29);
}

}  // namespace
}  // namespace neural::kernels
