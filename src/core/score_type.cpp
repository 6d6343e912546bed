#include "core/score_type.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace neural {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

double RoundToFloat16(double value) {
  if (!std::isfinite(value) || value == 0) return value;
  // Ten bits follow the leading one, and below 2^-14 the spacing stays at 2^-24.
  const double spacing = std::ldexp(1.0, std::max(std::ilogb(value), -14) - 10);
  const double rounded = std::nearbyint(value / spacing) * spacing;
  return std::abs(rounded) > 65504 ? std::copysign(kInfinity, value) : rounded;
}

// Tries shorten(value, digits) with more and more digits.
template <typename Shorten>
double FirstEquivalent(ScoreType type, double value, const Shorten& shorten) {
  if (type == ScoreType::kFloat64 || !std::isfinite(value)) return value;
  const double target = RoundTo(type, value);
  for (int digits = type == ScoreType::kFloat16 ? 1 : 6; digits <= 10; ++digits) {
    const double candidate = shorten(target, digits);
    if (RoundTo(type, candidate) == target) return candidate;
  }
  return target;
}

}  // namespace

double WidenFloat16(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude = std::ldexp(fraction, -24);
  if (exponent == 31) {
    magnitude = fraction == 0 ? kInfinity : std::numeric_limits<double>::quiet_NaN();
  } else if (exponent > 0) {
    magnitude = std::ldexp(1024 + fraction, exponent - 25);
  }
  return (bits >> 15) != 0 ? -magnitude : magnitude;
}

double RoundTo(ScoreType type, double value) {
  if (type == ScoreType::kFloat16) return RoundToFloat16(value);
  return type == ScoreType::kFloat32 ? static_cast<float>(value) : value;
}

double WithDigits(double value, int digits) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr;
  fast_float::from_chars(text.data(), end, value);
  return value;
}

double FewestDigits(ScoreType type, double value) {
  return FirstEquivalent(type, value, WithDigits);
}

double ShortestEquivalent(ScoreType type, double value) {
  return FirstEquivalent(type, value, [](double target, int digits) {
    const double nearest = WithDigits(target, digits);
    if (nearest <= target) return nearest;
    const double step = std::pow(10.0, std::floor(std::log10(std::abs(target))) + 1 - digits);
    return WithDigits(nearest - step, digits);
  });
}

}  // namespace neural
