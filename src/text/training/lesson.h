#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "text/training/stored_features.h"

namespace neural::text {

// Some rows for one member to learn from, in this order.
struct Lesson {
  const StoredFeatures& features;
  std::span<const int32_t> labels;  // These two are of all training rows.
  std::span<const float> weights;
  std::span<const uint32_t> order;

  // Rates fall in a straight line to 0 over the whole run. This share of them is left at the first
  // row, and each row takes `fall` off it.
  double rate_left = 1;
  double fall = 0;

  float RateLeftAt(size_t place) const {
    return static_cast<float>(rate_left - fall * static_cast<double>(place));
  }
};

}  // namespace neural::text
