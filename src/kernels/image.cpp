#include "kernels/image.h"

#include <algorithm>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<int32_t> kIntegers;
constexpr size_t kKnots = WarpGrid::kKnots;
using Integers = hn::Vec<hn::ScalableTag<int32_t>>;

HWY_INLINE Vector Blend(Vector from, Vector to, Vector share) {
  return hn::MulAdd(to - from, share, from);
}

HWY_INLINE Integers LoadPixels(const uint8_t* pixels) {
  return hn::PromoteTo(kIntegers, hn::LoadU(hn::Rebind<uint8_t, decltype(kIntegers)>(), pixels));
}

// Puts each pixel and its neighbours right, below and below right in one word, so that a sample
// takes one gather and not four.
void PackSquares(const ByteImage image, int32_t* squares) {
  const size_t count = (image.height - 1) * image.width - 1;
  const uint8_t* top = image.pixels;
  const uint8_t* bottom = top + image.width;
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const Integers upper = LoadPixels(top + i) | hn::ShiftLeft<8>(LoadPixels(top + i + 1));
    const Integers lower = LoadPixels(bottom + i) | hn::ShiftLeft<8>(LoadPixels(bottom + i + 1));
    hn::StoreU(upper | hn::ShiftLeft<16>(lower), kIntegers, squares + i);
  }
  for (; i < count; ++i) {
    squares[i] = top[i] | top[i + 1] << 8 | bottom[i] << 16 | bottom[i + 1] << 24;
  }
}

template <int kByte>
HWY_INLINE Vector Corner(Integers square) {
  return hn::ConvertTo(kFloats, hn::ShiftRight<8 * kByte>(square) & hn::Set(kIntegers, 0xFF));
}

// A coordinate as the first of two neighbouring pixels, and the share of the way to the second.
struct Between {
  Integers pixel;
  Vector share;
};

HWY_INLINE Between Locate(Vector coordinate, int32_t size) {
  const Vector inside = hn::Min(hn::Max(coordinate, All(0)), All(size - 1));
  const Integers pixel = hn::Min(hn::ConvertTo(kIntegers, inside), hn::Set(kIntegers, size - 2));
  return {pixel, inside - hn::ConvertTo(kFloats, pixel)};
}

HWY_INLINE Vector Sample(const ByteImage& image, const int32_t* squares, Vector x, Vector y) {
  const auto width = static_cast<int32_t>(image.width);
  const Between across = Locate(x, width);
  const Between down = Locate(y, static_cast<int32_t>(image.height));
  const Integers square =
      hn::GatherIndex(kIntegers, squares, down.pixel * hn::Set(kIntegers, width) + across.pixel);
  const Vector pixel = Blend(Blend(Corner<0>(square), Corner<1>(square), across.share),
                             Blend(Corner<2>(square), Corner<3>(square), across.share), down.share);
  return pixel * All(image.scale) + All(image.offset);
}

// Follows each row of knots to `position`, which counts knots from the left.
HWY_INLINE std::array<Vector, kKnots> FollowKnots(const WarpGrid::Coordinates& knots,
                                                  Vector position) {
  std::array<Vector, kKnots> points{};
  points.fill(All(0));
  for (size_t across = 0; across < kKnots; ++across) {
    const Vector weight = hn::Max(All(1) - hn::Abs(position - All(across)), All(0));
    for (size_t down = 0; down < kKnots; ++down) {
      points[down] = hn::MulAdd(weight, All(knots[down][across]), points[down]);
    }
  }
  return points;
}

}  // namespace

void ScalePixels(const ByteImage image, const std::span<float> out) {
  const size_t count = image.height * image.width;
  size_t i = 0;
#pragma GCC unroll 4
  for (; i + kLanes <= count; i += kLanes) {
    const Vector pixels = hn::ConvertTo(kFloats, LoadPixels(image.pixels + i));
    StoreFloats(pixels * All(image.scale) + All(image.offset), &out[i]);
  }
  for (; i < count; ++i) out[i] = image.pixels[i] * image.scale + image.offset;
}

void WarpPixels(const ByteImage image, const WarpGrid& grid, const std::span<int32_t> scratch,
                const std::span<float> out) {
  PackSquares(image, scratch.data());
  const float knots_a_column = (kKnots - 1.0F) / (image.width - 1);
  const float knots_a_row = (kKnots - 1.0F) / (image.height - 1);
  // From right to left, so that what a vector spills past the end of a row is written over.
  for (size_t column = hwy::RoundUpTo(image.width, kLanes); column > 0;) {
    column -= kLanes;
    const Vector position = (hn::Iota(kFloats, 0) + All(column)) * All(knots_a_column);
    const std::array<Vector, kKnots> x = FollowKnots(grid.x, position);
    const std::array<Vector, kKnots> y = FollowKnots(grid.y, position);
    for (int row = 0; row < static_cast<int>(image.height); ++row) {
      const int knot = std::min<int>(row * knots_a_row, kKnots - 2);
      const Vector share = All(row * knots_a_row - knot);
      const Vector values = Sample(image, scratch.data(), Blend(x[knot], x[knot + 1], share),
                                   Blend(y[knot], y[knot + 1], share));
      const std::span<float> rest = out.subspan(row * image.width + column);
      if (rest.size() >= kLanes) {
        StoreFloats(values, rest.data());
      } else {
        std::array<float, kLanes> last;
        StoreFloats(values, last.data());
        std::copy_n(last.begin(), rest.size(), rest.begin());
      }
    }
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(ScalePixels);
HWY_EXPORT(WarpPixels);

void ScalePixels(ByteImage image, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(ScalePixels)(image, out);
}

void WarpPixels(ByteImage image, const WarpGrid& grid, std::span<int32_t> scratch,
                std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(WarpPixels)(image, grid, scratch, out);
}

}  // namespace neural::kernels
#endif
