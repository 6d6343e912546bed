#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "neural/data/encoder.h"

// The formulas that InputColumn describes.
namespace neural::data {

inline constexpr float kSquashGain = 2;
inline constexpr float kSquashKnee = 3;
inline constexpr float kLargestSquashed = 1e6F;  // The curve is level long before, and z^2 finite.

// `z` is `value`, scaled. An infinite value stays so, for the caller to refuse.
inline float Squash(float z, float value) {
  if (std::isinf(value)) return value;
  z = std::clamp(z, -kLargestSquashed, kLargestSquashed);
  return kSquashGain * z / std::sqrt(1 + (z / kSquashKnee) * (z / kSquashKnee));
}

inline size_t RampsOf(const InputColumn& column) {
  return column.knots.empty() ? 0 : column.knots.size() - 1;
}

// 2.5 lies halfway between knots[2] and knots[3]. Values beyond the knots stay at the ends.
inline float PositionAmongKnots(const InputColumn& column, float value) {
  const auto& knots = column.knots;
  if (std::isnan(value)) return static_cast<float>(column.zero_knot);
  if (value <= knots.front()) return 0;
  if (value >= knots.back()) return static_cast<float>(knots.size() - 1);
  // Counting is vectorised, and beats a search that mispredicts its branches.
  int reached = 0;
  for (const float knot : knots) reached += knot <= value ? 1 : 0;
  const float low = knots[reached - 1];
  return static_cast<float>(reached - 1) + (value - low) / (knots[reached] - low);
}

// `value` must be finite.
inline size_t StepOfCycle(const Cycle& cycle, double origin, float value) {
  const auto steps = static_cast<double>(cycle.steps);
  const double step = std::floor((origin + value + cycle.shift) / cycle.step_seconds);
  const double within = step - steps * std::floor(step / steps);
  return within >= 0 && within < steps ? static_cast<size_t>(within) : 0;
}

// Whether the column gives just what a model file of version 1 can describe.
inline bool IsPlain(const InputColumn& column) {
  return column.origin == 0 && column.times == Times::kNone && column.cycles.empty() &&
         !column.squashes && column.knots.empty();
}

inline bool IsPlain(const Encoder& encoder) {
  return std::ranges::all_of(encoder.columns(), [](const auto& column) { return IsPlain(column); });
}

}  // namespace neural::data
