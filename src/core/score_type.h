#pragma once

#include <cstdint>

#include "neural/core/predictions.h"

namespace neural {

// The value of an IEEE 754 half-precision number.
double WidenFloat16(uint16_t bits);

// The nearest value of `type`, ties to even.
double RoundTo(ScoreType type, double value);

// Rounded to so many significant decimal digits.
double WithDigits(double value, int digits);

// The number with the fewest digits that rounds to the same value of `type`: 0.7 for the float32
// 0.699999988.
double FewestDigits(ScoreType type, double value);

// The same, but never above the value: 0.69999998. Thresholds are shown so, since they then accept
// the same rows whether they are compared in `type` or in float64.
double ShortestEquivalent(ScoreType type, double value);

}  // namespace neural
