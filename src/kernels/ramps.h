#pragma once

#include <cstddef>

#include "neural/core/matrix_view.h"

// Products with a column's ramps or its one-hot features, which are never written out: each row
// gives one number in their place. So a column costs the same however many features it has.
//
// `places` has one column. The other matrices are padded as multiply.h describes, and are at most
// kMostRampColumns wide.
namespace neural::kernels {

inline constexpr size_t kMostRampColumns = 160;
inline constexpr float kRampHeight = 0.5F;

// Some of a column's features: as many as `weights` or `gradient` has rows, from number `first`.
struct FeatureRun {
  MatrixView<const float> places;
  size_t first = 0;
  size_t zero_knot = 0;  // For ramps.
};

// out += features x weights, where feature j is 1 if the place is j, and else 0.
void AddOneHot(FeatureRun run, MatrixView<const float> weights, MatrixView<float> out);

// The same where feature j is kRampHeight (clamp(place - j, 0, 1) - [j < zero_knot]).
void AddRamps(FeatureRun run, MatrixView<const float> weights, MatrixView<float> out);

// gradient = transposed features x output_gradient, for those two kinds. A value's bits do not
// depend on how the columns are divided.
void OneHotGradient(FeatureRun run, MatrixView<const float> output_gradient,
                    MatrixView<float> gradient);
void RampGradient(FeatureRun run, MatrixView<const float> output_gradient,
                  MatrixView<float> gradient);

}  // namespace neural::kernels
