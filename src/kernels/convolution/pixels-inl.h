// Reads and writes pixels, a vector of channels at a time. Included once for each SIMD target.
#if defined(NEURAL_KERNELS_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_PIXELS_INL_H
#undef NEURAL_KERNELS_PIXELS_INL_H
#else
#define NEURAL_KERNELS_PIXELS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/convolution/convolution.h"
#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

template <size_t kCount>
using Vectors = std::array<Vector, kCount>;

// The channels of a pixel from `first` on. The last vector of a pixel may be only partly theirs:
// its other lanes are read as 0, and are not written.
class Channels {
 public:
  HWY_INLINE Channels(size_t first, size_t all)
      : first_(first),
        all_(all),
        count_(std::min(all - first, kLanes)),
        used_(hn::FirstN(kFloats, count_)) {}

  HWY_INLINE size_t first() const { return first_; }

  HWY_INLINE Vector Load(const float* picture, size_t pixel) const {
    const float* from = picture + first_ + pixel * all_;
    FetchAhead(from);
#if HWY_MEM_OPS_MIGHT_FAULT
    return HWY_LIKELY(count_ == kLanes) ? LoadFloats(from) : LoadPart(from, count_);
#else
    return hn::MaskedLoad(used_, kFloats, from);
#endif
  }

  HWY_INLINE void Store(Vector values, float* picture, size_t pixel) const {
    float* to = picture + first_ + pixel * all_;
    FetchAhead(to);
#if HWY_MEM_OPS_MIGHT_FAULT
    HWY_LIKELY(count_ == kLanes) ? StoreFloats(values, to) : StorePart(values, to, count_);
#else
    hn::BlendedStore(values, used_, kFloats, to);
#endif
  }

 private:
  // A batch does not fit the second-level cache, and tiles go through it in an order that the
  // processor cannot guess. But whatever lies a little further on is sure to be needed soon.
  static HWY_INLINE void FetchAhead(const float* values) {
    constexpr size_t kFloatsAhead = 1024;
    __builtin_prefetch(values + kFloatsAhead);
  }

  static HWY_NOINLINE Vector LoadPart(const float* from, size_t count) {
    std::array<float, kLanes> lanes{};
    std::copy_n(from, count, lanes.begin());
    return LoadFloats(lanes.data());
  }
  static HWY_NOINLINE void StorePart(Vector values, float* to, size_t count) {
    std::array<float, kLanes> lanes;
    StoreFloats(values, lanes.data());
    std::copy_n(lanes.begin(), count, to);
  }

  size_t first_;
  size_t all_;
  [[maybe_unused]] size_t count_;
  [[maybe_unused]] hn::Mask<hn::ScalableTag<float>> used_;
};

// The rows or columns of a convolution's result that are used, before any pooling.
HWY_INLINE size_t UsedOf(size_t side, bool pools) { return pools ? side / 2 * 2 : side; }

constexpr hn::Rebind<int32_t, hn::ScalableTag<float>> kWinnerWords;
constexpr hn::Rebind<uint8_t, hn::ScalableTag<float>> kWinnerBytes;

// Stores the 2 x 2 results, row by row, whose first is at the even place (y, x): pooled, or else
// as far as they lie in the picture. `winners` may be null.
HWY_INLINE void StoreSquare(const Convolution& shape, const Vectors<4>& square, size_t y, size_t x,
                            const Channels& channels, float* output, uint8_t* winners) {
  if (!shape.pools) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      if (y + i / 2 >= shape.height || x + i % 2 >= shape.width) continue;
      channels.Store(square[i], output, (y + i / 2) * shape.width + x + i % 2);
    }
    return;
  }
  if (y + 1 >= shape.height || x + 1 >= shape.width) return;
  const size_t pixel = y / 2 * (shape.width / 2) + x / 2;
  const Vector upper = hn::Max(square[0], square[1]);
  const Vector lower = hn::Max(square[2], square[3]);
  channels.Store(hn::Max(upper, lower), output, pixel);
  if (winners == nullptr) return;
  const auto place = [](int32_t index)
                         HWY_ATTR { return hn::BitCast(kFloats, hn::Set(kWinnerWords, index)); };
  const Vector winner =
      hn::IfThenElse(lower > upper, hn::IfThenElse(square[3] > square[2], place(3), place(2)),
                     hn::IfThenElseZero(square[1] > square[0], place(1)));
  hn::StoreU(hn::DemoteTo(kWinnerBytes, hn::BitCast(kWinnerWords, winner)), kWinnerBytes,
             winners + pixel * WholeLines(shape.outputs) + channels.first());
}

// The backward pass of StoreSquare: the gradient of those four results, 0 for each that it left
// out.
HWY_INLINE Vectors<4> LoadSquare(const Convolution& shape, size_t y, size_t x,
                                 const Channels& channels, const float* gradient,
                                 const uint8_t* winners) {
  Vectors<4> square = {All(0), All(0), All(0), All(0)};
  if (!shape.pools) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      if (y + i / 2 >= shape.height || x + i % 2 >= shape.width) continue;
      square[i] = channels.Load(gradient, (y + i / 2) * shape.width + x + i % 2);
    }
  } else if (y + 1 < shape.height && x + 1 < shape.width) {
    const size_t pixel = y / 2 * (shape.width / 2) + x / 2;
    const Vector pooled = channels.Load(gradient, pixel);
    const uint8_t* bytes = winners + pixel * WholeLines(shape.outputs) + channels.first();
    const auto winner = hn::PromoteTo(kWinnerWords, hn::LoadU(kWinnerBytes, bytes));
#pragma GCC unroll 4
    for (int32_t i = 0; i < 4; ++i) {
      square[i] =
          hn::IfThenElseZero(hn::RebindMask(kFloats, winner == hn::Set(kWinnerWords, i)), pooled);
    }
  }
  return square;
}

// Null for an empty matrix.
template <typename T>
HWY_INLINE T* RowOrNull(MatrixView<T> matrix, size_t row) {
  return matrix.data() == nullptr ? nullptr : &matrix(row, 0);
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
