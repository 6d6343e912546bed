// The linear maps of Winograd's F(4, 3). Included once for each SIMD target.
//
// Four outputs of a filter of three taps are Outputs(Filter(taps) * Inputs(six pixels)), where each
// of the six products belongs to one of the points 0, +-a, +-b and infinity. Gradients go back
// through the transposed maps. In two dimensions each map is applied down and then across.
#if defined(NEURAL_KERNELS_WINOGRAD_MAPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_WINOGRAD_MAPS_INL_H
#undef NEURAL_KERNELS_WINOGRAD_MAPS_INL_H
#else
#define NEURAL_KERNELS_WINOGRAD_MAPS_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/convolution/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

// These round several times less than the textbook's 1 and 2, and cost the same.
constexpr float kA = 0.625F;
constexpr float kB = 1.5F;
constexpr float kAA = kA * kA;
constexpr float kBB = kB * kB;
constexpr float kShareOfZero = 1 / (kAA * kBB);
constexpr float kShareOfA = 1 / (2 * kAA * (kAA - kBB));
constexpr float kShareOfB = 1 / (2 * kBB * (kBB - kAA));

// base + factor * value
HWY_INLINE Vector Plus(Vector base, float factor, Vector value) {
  return hn::MulAdd(All(factor), value, base);
}

struct InputMap {
  static HWY_INLINE Vectors<6> Apply(const Vectors<6>& d) {
    const Vector even_a = Plus(d[4], -kBB, d[2]);
    const Vector odd_a = Plus(d[3], -kBB, d[1]);
    const Vector even_b = Plus(d[4], -kAA, d[2]);
    const Vector odd_b = Plus(d[3], -kAA, d[1]);
    return {Plus(Plus(d[4], -(kAA + kBB), d[2]), kAA * kBB, d[0]),
            Plus(even_a, kA, odd_a),
            Plus(even_a, -kA, odd_a),
            Plus(even_b, kB, odd_b),
            Plus(even_b, -kB, odd_b),
            Plus(Plus(d[5], -(kAA + kBB), d[3]), kAA * kBB, d[1])};
  }
};

struct InputMapBack {
  static HWY_INLINE Vectors<6> Apply(const Vectors<6>& p) {
    const Vector sum_a = p[1] + p[2];
    const Vector gap_a = p[1] - p[2];
    const Vector sum_b = p[3] + p[4];
    const Vector gap_b = p[3] - p[4];
    return {All(kAA * kBB) * p[0],
            Plus(Plus(All(kAA * kBB) * p[5], -kA * kBB, gap_a), -kB * kAA, gap_b),
            Plus(Plus(All(-(kAA + kBB)) * p[0], -kBB, sum_a), -kAA, sum_b),
            Plus(Plus(All(-(kAA + kBB)) * p[5], kA, gap_a), kB, gap_b),
            p[0] + sum_a + sum_b,
            p[5]};
  }
};

struct FilterMap {
  static HWY_INLINE Vectors<6> Apply(const Vectors<3>& g) {
    const Vector even_a = All(kShareOfA) * Plus(g[0], kAA, g[2]);
    const Vector even_b = All(kShareOfB) * Plus(g[0], kBB, g[2]);
    return {All(kShareOfZero) * g[0],
            Plus(even_a, kShareOfA * kA, g[1]),
            Plus(even_a, -kShareOfA * kA, g[1]),
            Plus(even_b, kShareOfB * kB, g[1]),
            Plus(even_b, -kShareOfB * kB, g[1]),
            g[2]};
  }
};

struct FilterMapBack {
  static HWY_INLINE Vectors<3> Apply(const Vectors<6>& p) {
    const Vector sum_a = p[1] + p[2];
    const Vector sum_b = p[3] + p[4];
    return {Plus(Plus(All(kShareOfZero) * p[0], kShareOfA, sum_a), kShareOfB, sum_b),
            Plus(All(kShareOfA * kA) * (p[1] - p[2]), kShareOfB * kB, p[3] - p[4]),
            Plus(Plus(p[5], kShareOfA * kAA, sum_a), kShareOfB * kBB, sum_b)};
  }
};

struct OutputMap {
  static HWY_INLINE Vectors<4> Apply(const Vectors<6>& p) {
    const Vector sum_a = p[1] + p[2];
    const Vector gap_a = p[1] - p[2];
    const Vector sum_b = p[3] + p[4];
    const Vector gap_b = p[3] - p[4];
    return {p[0] + sum_a + sum_b, Plus(All(kA) * gap_a, kB, gap_b),
            Plus(All(kAA) * sum_a, kBB, sum_b), Plus(Plus(p[5], kA * kAA, gap_a), kB * kBB, gap_b)};
  }
};

struct OutputMapBack {
  static HWY_INLINE Vectors<6> Apply(const Vectors<4>& y) {
    const Vector even_a = Plus(y[0], kAA, y[2]);
    const Vector odd_a = Plus(y[1], kAA, y[3]);
    const Vector even_b = Plus(y[0], kBB, y[2]);
    const Vector odd_b = Plus(y[1], kBB, y[3]);
    return {y[0],
            Plus(even_a, kA, odd_a),
            Plus(even_a, -kA, odd_a),
            Plus(even_b, kB, odd_b),
            Plus(even_b, -kB, odd_b),
            y[3]};
  }
};

// Maps the square whose values load(y, x) gives, and hands the result to store(y, x, value).
template <typename Map, size_t kFrom, size_t kTo, typename Load, typename Store>
HWY_INLINE void MapSquare(const Load& load, const Store& store) {
  std::array<Vectors<kTo>, kFrom> rows{};
#pragma GCC unroll 6
  for (size_t y = 0; y < kFrom; ++y) {
    Vectors<kFrom> row{};
#pragma GCC unroll 6
    for (size_t x = 0; x < kFrom; ++x) row[x] = load(y, x);
    const Vectors<kTo> mapped = Map::Apply(row);
#pragma GCC unroll 6
    for (size_t x = 0; x < kTo; ++x) rows[y][x] = mapped[x];
  }
#pragma GCC unroll 6
  for (size_t x = 0; x < kTo; ++x) {
    Vectors<kFrom> column{};
#pragma GCC unroll 6
    for (size_t y = 0; y < kFrom; ++y) column[y] = rows[y][x];
    const Vectors<kTo> mapped = Map::Apply(column);
#pragma GCC unroll 6
    for (size_t y = 0; y < kTo; ++y) store(y, x, mapped[y]);
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
