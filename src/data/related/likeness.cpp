#include "data/related/likeness.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

namespace neural::data {
namespace {

// What a change of brightness and contrast may leave unexplained: as a share of the picture's
// variance, and of what a shift by one pixel changes. Among photographs of 32 x 32, nearly all
// copies at JPEG quality 60 are within both limits, and no shifted or different picture is.
constexpr float kMostOfVariance = 0.04F;
constexpr float kMostOfShift = 0.2F;

// Compression leaves an overexposed patch a little under 255.
constexpr float kWhite = 248;

// Adds up term(i) in several lanes, which lets the compiler use vectors.
template <typename Term>
float SumOfTerms(size_t count, const Term& term) {
  std::array<float, 16> lanes = {};
  size_t i = 0;
  for (; i + lanes.size() <= count; i += lanes.size()) {
    for (size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += term(i + lane);
  }
  float sum = 0;
  for (; i < count; ++i) sum += term(i);
  for (const float lane : lanes) sum += lane;
  return sum;
}

float Squared(float x) { return x * x; }

// The squared differences between the picture and itself a pixel across or down, on average.
float ChangeByShift(const SmallPicture& picture) {
  const std::span<const float> values = picture.values;
  const size_t across = picture.shape.channels;
  const size_t down = across * picture.shape.width;
  const auto change = [](std::span<const float> part, size_t step) {
    return SumOfTerms(part.size() - step,
                      [&](size_t i) { return Squared(part[i + step] - part[i]); });
  };
  float sum = change(values, down) + change(values, across);
  // The end of a line is no neighbour of the start of the next.
  for (size_t start = down; start < values.size(); start += down) {
    for (size_t i = start; i < start + across; ++i) sum -= Squared(values[i] - values[i - across]);
  }
  return sum / 2;
}

// Of the values of two pictures, pair by pair. A spread is a sum of squares about the mean.
struct PairMoments {
  std::array<float, 2> mean;
  std::array<float, 2> spread;
  float joint;
};

// Each pair counts by weight(its place), which is 0 or 1.
template <typename Weight>
PairMoments MomentsOfPairs(std::span<const float> x, std::span<const float> y,
                           const Weight& weight) {
  const auto sum = [&](const auto& term) {
    return SumOfTerms(x.size(), [&](size_t i) { return weight(i) * term(i); });
  };
  const float count = std::max(1.0F, sum([](size_t /*i*/) { return 1.0F; }));
  const float mean_x = sum([&](size_t i) { return x[i]; }) / count;
  const float mean_y = sum([&](size_t i) { return y[i]; }) / count;
  return {{mean_x, mean_y},
          {sum([&](size_t i) { return Squared(x[i] - mean_x); }),
           sum([&](size_t i) { return Squared(y[i] - mean_y); })},
          sum([&](size_t i) { return (x[i] - mean_x) * (y[i] - mean_y); })};
}

// The squared error of the best line from `dark` to `bright`, where brightening has cut values off
// at `white`. Those do not shape the line, and it is cut off there too.
float ErrorBelowWhite(std::span<const float> dark, std::span<const float> bright, float white) {
  const PairMoments moments =
      MomentsOfPairs(dark, bright, [&](size_t i) { return static_cast<float>(bright[i] < white); });
  if (!(moments.joint > 0)) return std::numeric_limits<float>::infinity();
  const float gain = moments.joint / moments.spread[0];
  const float offset = moments.mean[1] - gain * moments.mean[0];
  return SumOfTerms(dark.size(), [&](size_t i) {
    return Squared(std::min(offset + gain * dark[i], white) - std::min(bright[i], white));
  });
}

}  // namespace

template <typename Value>
void Shrink(const Value* picture, ImageShape shape, size_t side, SmallPicture& small) {
  const auto [height, width, channels] = shape;
  small.shape = {std::min(height, side), std::min(width, side), channels};
  if (small.shape == shape) return small.values.assign(picture, picture + shape.values());
  small.values.resize(small.shape.values());
  float* out = small.values.data();
  // Bytes are added up as integers, which is several times faster.
  using Sum = std::conditional_t<std::is_integral_v<Value>, uint32_t, float>;
  std::vector<Sum> line(width * channels);
  std::array<size_t, kLargestSmallSide> rights = {};
  for (size_t x = 0; x < small.shape.width; ++x) rights.at(x) = (x + 1) * width / small.shape.width;
  for (size_t y = 0; y < small.shape.height; ++y) {
    const size_t top = y * height / small.shape.height;
    const size_t bottom = (y + 1) * height / small.shape.height;
    std::ranges::fill(line, Sum{0});
    for (size_t row = top; row < bottom; ++row) {
      const Value* in = picture + row * line.size();
      std::transform(line.begin(), line.end(), in, line.begin(), std::plus<Sum>());
    }
    for (size_t x = 0, left = 0; x < small.shape.width; ++x) {
      const size_t right = rights[x];
      const float share = 1 / static_cast<float>((bottom - top) * (right - left));
      for (size_t channel = 0; channel < channels; ++channel) {
        Sum sum = 0;
        for (size_t at = left; at < right; ++at) sum += line[at * channels + channel];
        *out++ = static_cast<float>(sum) * share;
      }
      left = right;
    }
  }
}

template void Shrink(const uint8_t*, ImageShape, size_t, SmallPicture&);
template void Shrink(const float*, ImageShape, size_t, SmallPicture&);

bool AreNearlyTheSame(const SmallPicture& first, const SmallPicture& second) {
  const auto [mean, spread, joint] =
      MomentsOfPairs(first.values, second.values, [](size_t /*i*/) { return 1.0F; });
  if (!(joint > 0)) return false;
  const float unexplained = 1 - joint / spread[0] * joint / spread[1];
  const size_t brighter = mean[0] < mean[1] ? 1 : 0;
  const SmallPicture& bright = brighter == 1 ? second : first;
  const SmallPicture& dark = brighter == 1 ? first : second;
  const bool may_be_cut_off =
      unexplained <= 4 * kMostOfVariance && mean[brighter] > 1.03F * mean[1 - brighter];
  if (unexplained > kMostOfVariance && !may_be_cut_off) return false;
  const float most =
      std::min(kMostOfVariance * spread[brighter], kMostOfShift * ChangeByShift(bright));
  return unexplained * spread[brighter] <= most ||
         (may_be_cut_off && ErrorBelowWhite(dark.values, bright.values, kWhite) <= most);
}

}  // namespace neural::data
