// Takes tiles of pictures to Winograd's 36 points and back. Included once for each SIMD target.
#if defined(NEURAL_KERNELS_WINOGRAD_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_WINOGRAD_TILES_INL_H
#undef NEURAL_KERNELS_WINOGRAD_TILES_INL_H
#else
#define NEURAL_KERNELS_WINOGRAD_TILES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <span>

#include "kernels/convolution/winograd_layout.h"
#include "kernels/convolution/winograd_maps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

// The 6 x 6 inputs of a tile, which begin one pixel above it and one to its left.
class InputPatch {
 public:
  HWY_INLINE InputPatch(const Convolution& shape, TilePlace tile)
      : first_((tile.y - 1) * shape.width + tile.x - 1), width_(shape.width) {
    uint64_t columns = 0;
    // The place before the first wraps round to a huge number, and so lies outside as well.
    for (size_t x = 0; x < 6; ++x) columns |= uint64_t{tile.x + x - 1 < shape.width} << x;
    for (size_t y = 0; y < 6; ++y)
      inside_ |= (tile.y + y - 1 < shape.height ? columns : 0) << 6 * y;
  }

  HWY_INLINE bool Has(size_t y, size_t x) const { return (inside_ >> (6 * y + x) & 1U) != 0; }
  HWY_INLINE size_t Pixel(size_t y, size_t x) const { return first_ + y * width_ + x; }

 private:
  size_t first_;
  size_t width_;
  uint64_t inside_ = 0;
};

// Not inlined, or the compiler would work out all 36 addresses ahead of the loop and spill them.
// Structs come by value, so that it knows that no store changes them.
HWY_NOINLINE inline void MapPatch(const InputPatch patch, const Channels channels,
                                  const float* picture, float* points, size_t point_stride) {
  MapSquare<InputMap, 6, 6>(
      [&](size_t y, size_t x)
          HWY_ATTR { return patch.Has(y, x) ? channels.Load(picture, patch.Pixel(y, x)) : All(0); },
      [&](size_t y, size_t x, Vector value)
          HWY_ATTR { StoreFloats(value, points + (y * 6 + x) * point_stride); });
}

// Patches overlap, so their gradients add up.
HWY_NOINLINE inline void AddToPatch(const InputPatch patch, const Channels channels,
                                    const float* points, size_t point_stride, float* picture) {
  MapSquare<InputMapBack, 6, 6>(
      [&](size_t y, size_t x) HWY_ATTR { return LoadFloats(points + (y * 6 + x) * point_stride); },
      [&](size_t y, size_t x, Vector value) HWY_ATTR {
        if (!patch.Has(y, x)) return;
        const size_t pixel = patch.Pixel(y, x);
        channels.Store(channels.Load(picture, pixel) + value, picture, pixel);
      });
}

inline void MapInputs(const Convolution& shape, MatrixView<const float> input,
                      std::span<const TilePlace> tiles, PointMatrices<float> points) {
  for (size_t tile = 0; tile < tiles.size(); ++tile) {
    const InputPatch patch(shape, tiles[tile]);
    for (size_t first = 0; first < shape.inputs; first += kLanes) {
      MapPatch(patch, {first, shape.inputs}, &input(tiles[tile].picture, 0), points.At(tile, first),
               points.point_stride);
    }
  }
}

// Here and in StoreOutputs, `points` has one panel of channels, from `panel` on.
inline void AddInputGradient(const Convolution& shape, PointMatrices<float> points,
                             std::span<const TilePlace> tiles, size_t panel,
                             MatrixView<float> gradient) {
  const size_t end = std::min(panel + kPanelChannels, shape.inputs);
  for (size_t tile = 0; tile < tiles.size(); ++tile) {
    const InputPatch patch(shape, tiles[tile]);
    for (size_t first = panel; first < end; first += kLanes) {
      AddToPatch(patch, {first, shape.inputs}, points.At(tile, first - panel), points.point_stride,
                 &gradient(tiles[tile].picture, 0));
    }
  }
}

// A tile's 16 values are kept as four squares of 2 x 2, which is how they are pooled.
using TileSquares = std::array<Vectors<4>, 4>;

HWY_INLINE Vector& ValueAt(TileSquares& squares, size_t y, size_t x) {
  return squares[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
}

HWY_NOINLINE inline void StoreOutputs(const Convolution shape, const PointMatrices<float> points,
                                      const std::span<const TilePlace> tiles, size_t panel,
                                      const ForwardPictures pictures) {
  const size_t end = std::min(panel + kPanelChannels, shape.outputs);
  for (size_t tile = 0; tile < tiles.size(); ++tile) {
    const TilePlace place = tiles[tile];
    float* output = &pictures.output(place.picture, 0);
    uint8_t* winners = RowOrNull(pictures.winners, place.picture);
    for (size_t first = panel; first < end; first += kLanes) {
      const float* from = points.At(tile, first - panel);
      TileSquares squares{};
      MapSquare<OutputMap, 6, 4>(
          [&](size_t y, size_t x)
              HWY_ATTR { return LoadFloats(from + (y * 6 + x) * points.point_stride); },
          [&](size_t y, size_t x, Vector value) HWY_ATTR { ValueAt(squares, y, x) = value; });
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; ++i) {
        StoreSquare(shape, squares[i], place.y + i / 2 * 2, place.x + i % 2 * 2,
                    {first, shape.outputs}, output, winners);
      }
    }
  }
}

HWY_NOINLINE inline void MapOutputGradient(const Convolution shape, const BackwardPictures pictures,
                                           const std::span<const TilePlace> tiles,
                                           const PointMatrices<float> points) {
  for (size_t tile = 0; tile < tiles.size(); ++tile) {
    const TilePlace place = tiles[tile];
    const float* gradient = &pictures.output_gradient(place.picture, 0);
    const uint8_t* winners = RowOrNull(pictures.winners, place.picture);
    for (size_t first = 0; first < shape.outputs; first += kLanes) {
      TileSquares squares{};
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; ++i) {
        squares[i] = LoadSquare(shape, place.y + i / 2 * 2, place.x + i % 2 * 2,
                                {first, shape.outputs}, gradient, winners);
      }
      float* to = points.At(tile, first);
      MapSquare<OutputMapBack, 4, 6>(
          [&](size_t y, size_t x) HWY_ATTR { return ValueAt(squares, y, x); },
          [&](size_t y, size_t x, Vector value)
              HWY_ATTR { StoreFloats(value, to + (y * 6 + x) * points.point_stride); });
    }
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
