#include "kernels/number_shapes.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/scan_cells.h"

namespace neural::kernels {

const NumberShapes& NumberShapes::All() {
  static const NumberShapes all;
  return all;
}

NumberShapes::NumberShapes() {
  shapes_.front().divisor = kNoDivisor;
  constexpr size_t kExactPowers = 23;
  divisors_.fill(NAN);
  double power = 1;
  for (size_t i = 0; i < kExactPowers; ++i, power *= 10) {
    divisors_[i] = power;
    divisors_[kNegative + i] = -power;
  }
  for (const bool is_negative : {false, true}) {
    for (size_t whole_digits = 1; whole_digits <= kMostLetters; ++whole_digits) {
      for (size_t decimals = 0; decimals <= kMostLetters; ++decimals) {
        Add(is_negative, whole_digits, decimals, /*has_exponent=*/false);
        if (decimals > 0) Add(is_negative, whole_digits, decimals, /*has_exponent=*/true);
      }
    }
  }
}

void NumberShapes::Add(bool is_negative, size_t whole_digits, size_t decimals, bool has_exponent) {
  std::string lowest = is_negative ? "-" : "";
  lowest.append(1, whole_digits > 1 ? '1' : '0').append(whole_digits - 1, '0');
  if (decimals > 0) lowest.append(".").append(decimals, '0');
  const size_t before_exponent = lowest.size();
  if (has_exponent) lowest += "e-00";
  if (lowest.size() > kMostLetters) return;

  NumberShape& shape = shapes_.at(count_);
  shape.divisor = (is_negative ? kNegative : 0) + decimals;
  shape.exponent_mask = has_exponent ? UINT32_MAX : 0;
  shape.decimals = has_exponent ? ScannedCells::kHasExponent : decimals;
  shape.range.fill(UINT8_MAX);
  shape.digits.fill(0x80);
  size_t next_digit = shape.digits.size() - whole_digits - decimals;
  size_t others = size_t{1} << lowest.size();
  for (size_t place = 0; place < lowest.size(); ++place) {
    const bool is_digit = lowest[place] == '0' || lowest[place] == '1';
    shape.lowest[place] = lowest[place];
    shape.range[place] = is_digit ? '9' - lowest[place] : 0;
    if (!is_digit) others |= size_t{1} << place;
    if (is_digit && place < before_exponent) shape.digits[next_digit++] = place;
  }
  shape_of_others_[others] = count_++;
}

}  // namespace neural::kernels
