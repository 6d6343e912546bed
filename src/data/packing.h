#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace neural::data {

// Neighbouring features that one number decides: the categories of a column, the steps of a cycle,
// or the ramps of a number.
struct FeatureGroup {
  size_t first = 0;
  size_t count = 0;
  std::optional<size_t> zero_knot;  // Set for ramps.
};

// A packed row holds the first `plain` features as they are, and then one number for each group:
// which of its features is 1 (-1 for none), or the position among its knots.
struct Packing {
  size_t width() const { return plain + groups.size(); }

  size_t plain = 0;
  size_t features = 0;
  std::vector<FeatureGroup> groups;
};

}  // namespace neural::data
