#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "data/raw_rows.h"
#include "neural/core/thread_pool.h"
#include "neural/data/dataset.h"
#include "neural/data/encoder.h"

namespace neural::train {

// Neighbouring features of an encoder that one number decides: the categories of a text column,
// the steps of a cycle, or the ramps of a numeric column.
struct FeatureGroup {
  size_t first = 0;
  size_t count = 0;
  std::optional<size_t> zero_knot;  // Set for ramps.
};

// A packed row holds an encoder's first `plain` features as they are, and then one number for each
// group: which of its features is 1 (-1 for none), or the position among its knots.
struct Packing {
  explicit Packing(const data::Encoder& encoder);

  size_t width() const { return plain + groups.size(); }

  size_t plain = 0;
  size_t features = 0;
  std::vector<FeatureGroup> groups;
};

// All the rows of a table, packed once so that no epoch has to encode them.
data::Dataset PackRows(const data::RawRows& rows, const data::Encoder& encoder, size_t classes,
                       ThreadPool& pool);

}  // namespace neural::train
