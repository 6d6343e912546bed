#include "kernels/ramps.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ramps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

constexpr size_t kRampsAtOnce = 64;
constexpr size_t kRowsListedAtOnce = 128;
constexpr size_t kUsualWidth = 64;  // Of a panel.

// Calls body(offset) for each vector of a row.
template <typename Body>
HWY_INLINE void ForVectors(size_t columns, const Body& body) {
  if (columns == kUsualWidth) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kUsualWidth; i += kLanes) body(i);
  } else {
    for (size_t i = 0; i < columns; i += kLanes) body(i);
  }
}

// Calls visit(row, place) where `counts` holds for the place. The rows are listed first, since a
// branch on each would often be mispredicted.
template <typename Counts, typename Visit>
HWY_INLINE void ForRowsWhere(const MatrixView<const float> places, const Counts& counts,
                             const Visit& visit) {
  std::array<uint32_t, kRowsListedAtOnce> listed;
  for (size_t begin = 0; begin < places.rows(); begin += kRowsListedAtOnce) {
    const size_t end = std::min(places.rows(), begin + kRowsListedAtOnce);
    size_t count = 0;
    for (size_t row = begin; row < end; ++row) {
      listed[count] = static_cast<uint32_t>(row);
      count += static_cast<size_t>(counts(places(row, 0)));
    }
    for (size_t i = 0; i < count; ++i) visit(listed[i], places(listed[i], 0));
  }
}

// Calls visit(row, feature) for the rows that set one of the run's `count` features.
template <typename Visit>
HWY_INLINE void ForOneHotRows(const FeatureRun run, size_t count, const Visit& visit) {
  const auto feature = [first = static_cast<int64_t>(run.first)](float place) {
    return static_cast<size_t>(static_cast<int64_t>(place) - first);
  };
  ForRowsWhere(
      run.places, [=](float place) { return feature(place) < count; },
      [&](size_t row, float place) HWY_ATTR { visit(row, feature(place)); });
}

// Calls visit(row, knot, share of the way to the next knot) for the rows where some of the run's
// `count` ramps is not 0. Knots are counted from the run's first, and `zero` is one of them.
template <typename Visit>
HWY_INLINE void ForRampRows(const FeatureRun run, size_t count, size_t zero, const Visit& visit) {
  const auto within = [first = static_cast<float>(run.first),
                       last = static_cast<float>(count)](float place) HWY_ATTR {
    const hn::CappedTag<float, 1> one;  // The compiler would branch on std::clamp.
    return hn::GetLane(
        hn::Min(hn::Max(hn::Set(one, place - first), hn::Zero(one)), hn::Set(one, last)));
  };
  ForRowsWhere(
      run.places,
      [&, level = static_cast<float>(zero)](float place)
          HWY_ATTR { return within(place) != level; },
      [&](size_t row, float place) HWY_ATTR {
        const float position = within(place);
        const int knot = std::min(static_cast<int>(position), static_cast<int>(count) - 1);
        visit(row, static_cast<size_t>(knot), All(position - static_cast<float>(knot)));
      });
}

// A row of values for each knot of a run.
class KnotRows {
 public:
  explicit KnotRows(size_t columns) : stride_(hwy::RoundUpTo(columns, 16)) {}

  HWY_INLINE float* operator[](size_t knot) { return values_.data() + knot * stride_; }

 private:
  HWY_ALIGN_MAX std::array<float, (kRampsAtOnce + 1) * kMostRampColumns> values_;
  size_t stride_;
};

size_t ZeroWithin(const FeatureRun run, size_t count) {
  return std::clamp(run.zero_knot, run.first, run.first + count) - run.first;
}

// The product is a broken line through its values at the knots, which are running sums of weights.
void AddFewRamps(const FeatureRun run, const MatrixView<const float> weights,
                 const MatrixView<float> out) {
  const size_t count = weights.rows();
  const size_t zero = ZeroWithin(run, count);
  const size_t columns = out.columns();
  KnotRows sums(columns);
  for (size_t i = 0; i < columns; i += kLanes) {
    Vector sum = All(0);
    StoreFloats(sum, sums[zero] + i);
    for (size_t ramp = zero; ramp < count; ++ramp) {
      sum = hn::MulAdd(All(kRampHeight), LoadFloats(&weights(ramp, i)), sum);
      StoreFloats(sum, sums[ramp + 1] + i);
    }
    sum = All(0);
    for (size_t ramp = zero; ramp-- > 0;) {
      sum = hn::NegMulAdd(All(kRampHeight), LoadFloats(&weights(ramp, i)), sum);
      StoreFloats(sum, sums[ramp] + i);
    }
  }
  ForRampRows(run, count, zero, [&](size_t row, size_t knot, Vector share) HWY_ATTR {
    const float* low = sums[knot];
    const float* high = sums[knot + 1];
    float* to = &out(row, 0);
    ForVectors(columns, [=](size_t i) HWY_ATTR {
      const Vector start = LoadFloats(low + i);
      StoreFloats(hn::MulAdd(share, LoadFloats(high + i) - start, start + LoadFloats(to + i)),
                  to + i);
    });
  });
}

// Each row's gradient is shared between its two knots. A ramp then has the sum of the knots beyond.
void FewRampsGradient(const FeatureRun run, const MatrixView<const float> output_gradient,
                      const MatrixView<float> gradient) {
  const size_t count = gradient.rows();
  const size_t zero = ZeroWithin(run, count);
  const size_t columns = gradient.columns();
  KnotRows shares(columns);
  std::fill(shares[0], shares[count + 1], 0.0F);
  ForRampRows(run, count, zero, [&](size_t row, size_t knot, Vector share) HWY_ATTR {
    float* low = shares[knot];
    float* high = shares[knot + 1];
    const float* from = &output_gradient(row, 0);
    const Vector rest = All(1) - share;
    ForVectors(columns, [=](size_t i) HWY_ATTR {
      const Vector slope = LoadFloats(from + i);
      StoreFloats(hn::MulAdd(rest, slope, LoadFloats(low + i)), low + i);
      StoreFloats(hn::MulAdd(share, slope, LoadFloats(high + i)), high + i);
    });
  });
  for (size_t i = 0; i < columns; i += kLanes) {
    Vector sum = All(0);
    for (size_t ramp = count; ramp-- > zero;) {
      sum = hn::MulAdd(All(kRampHeight), LoadFloats(shares[ramp + 1] + i), sum);
      StoreFloats(sum, &gradient(ramp, i));
    }
    sum = All(0);
    for (size_t ramp = 0; ramp < zero; ++ramp) {
      sum = hn::NegMulAdd(All(kRampHeight), LoadFloats(shares[ramp] + i), sum);
      StoreFloats(sum, &gradient(ramp, i));
    }
  }
}

HWY_INLINE void AddRow(size_t columns, const float* from, float* to) {
  ForVectors(columns, [=](size_t i) HWY_ATTR {
    StoreFloats(LoadFloats(to + i) + LoadFloats(from + i), to + i);
  });
}

}  // namespace

void AddOneHot(const FeatureRun run, const MatrixView<const float> weights,
               const MatrixView<float> out) {
  ForOneHotRows(run, weights.rows(), [&](size_t row, size_t feature) HWY_ATTR {
    AddRow(out.columns(), &weights(feature, 0), &out(row, 0));
  });
}

void OneHotGradient(const FeatureRun run, const MatrixView<const float> output_gradient,
                    const MatrixView<float> gradient) {
  for (size_t row = 0; row < gradient.rows(); ++row) {
    ForVectors(gradient.columns(),
               [&](size_t i) HWY_ATTR { StoreFloats(All(0), &gradient(row, i)); });
  }
  ForOneHotRows(run, gradient.rows(), [&](size_t row, size_t feature) HWY_ATTR {
    AddRow(gradient.columns(), &output_gradient(row, 0), &gradient(feature, 0));
  });
}

void AddRamps(const FeatureRun run, const MatrixView<const float> weights,
              const MatrixView<float> out) {
  for (size_t done = 0; done < weights.rows(); done += kRampsAtOnce) {
    AddFewRamps({run.places, run.first + done, run.zero_knot},
                weights.Rows(done, std::min(done + kRampsAtOnce, weights.rows())), out);
  }
}

void RampGradient(const FeatureRun run, const MatrixView<const float> output_gradient,
                  const MatrixView<float> gradient) {
  for (size_t done = 0; done < gradient.rows(); done += kRampsAtOnce) {
    FewRampsGradient({run.places, run.first + done, run.zero_knot}, output_gradient,
                     gradient.Rows(done, std::min(done + kRampsAtOnce, gradient.rows())));
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(AddOneHot);
HWY_EXPORT(AddRamps);
HWY_EXPORT(OneHotGradient);
HWY_EXPORT(RampGradient);

void AddOneHot(FeatureRun run, MatrixView<const float> weights, MatrixView<float> out) {
  HWY_DYNAMIC_DISPATCH(AddOneHot)(run, weights, out);
}

void AddRamps(FeatureRun run, MatrixView<const float> weights, MatrixView<float> out) {
  HWY_DYNAMIC_DISPATCH(AddRamps)(run, weights, out);
}

void OneHotGradient(FeatureRun run, MatrixView<const float> output_gradient,
                    MatrixView<float> gradient) {
  HWY_DYNAMIC_DISPATCH(OneHotGradient)(run, output_gradient, gradient);
}

void RampGradient(FeatureRun run, MatrixView<const float> output_gradient,
                  MatrixView<float> gradient) {
  HWY_DYNAMIC_DISPATCH(RampGradient)(run, output_gradient, gradient);
}

}  // namespace neural::kernels
#endif
