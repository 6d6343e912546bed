#include "model/columns/origin.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "data/raw_rows.h"

namespace neural::data {
namespace {

// A column is narrow if its numbers usually differ from their middle by under this share of it.
// A float has about a hundred steps in 1e-5 of its value.
constexpr double kNarrowShare = 1e-5;
constexpr double kPerhapsNarrowShare = 1e-3;  // Judged by the first rows.

double MedianOfFinite(std::vector<double> numbers) {
  std::erase_if(numbers, [](double number) { return !std::isfinite(number); });
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

// The usual distance from `middle` of the numbers that are not it; 0 for none.
double UsualDistance(std::span<const double> numbers, double middle) {
  std::vector<double> distances;
  for (const double number : numbers) {
    if (number != middle) distances.push_back(std::abs(number - middle));
  }
  return MedianOfFinite(std::move(distances));
}

}  // namespace

double MiddleOf(std::span<const double> numbers) {
  return MedianOfFinite({numbers.begin(), numbers.end()});
}

void WriteFromOrigin(std::span<const double> numbers, double origin, MatrixView<float> values) {
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (std::abs(numbers[row]) > kLargestRawValue) continue;  // Its row is skipped.
    values(row, 0) = static_cast<float>(numbers[row] - origin);
  }
}

void OriginFinder::DropUnlessNarrow() {
  next_look_ *= 4;
  if (std::ranges::all_of(numbers_, [](double number) { return std::isnan(number); })) return;
  const double middle = MiddleOf(numbers_);
  if (UsualDistance(numbers_, middle) < kPerhapsNarrowShare * std::abs(middle)) return;
  keeps_numbers_ = false;
  numbers_ = std::vector<double>();
}

double OriginFinder::Origin() const {
  const double middle = MiddleOf(numbers_);
  const double distance = UsualDistance(numbers_, middle);
  // Past a double's last digits, what differs is the rounding of sums, as in 0.1 + 0.2 and 0.3.
  const double noise = 1e-14 * std::abs(middle);
  if (distance <= noise || distance >= kNarrowShare * std::abs(middle)) return 0;
  if (std::ranges::all_of(numbers_,
                          [](double x) { return std::isnan(x) || static_cast<float>(x) == x; })) {
    return 0;
  }
  return middle;
}

double OriginFinder::Finish(MatrixView<float> values) const {
  const double origin = Origin();
  if (origin != 0) WriteFromOrigin(numbers_, origin, values);
  return origin;
}

}  // namespace neural::data
