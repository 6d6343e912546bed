#pragma once

#include <cstddef>
#include <span>

#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "neural/data/encoder.h"

namespace neural::data {

// A text column keeps this many of its commonest texts, of those that occur at least twice.
inline constexpr size_t kMostCategories = 100;

// Learns the encoding from the `training` rows alone, and notes the columns that lose something by
// it. The table's text values are then changed, in all rows, into those that the encoder takes.
Encoder FitEncoder(RawTable& table, std::span<const size_t> training, const Progress& progress);

// The rows as a network sees them. `rows` must outlive the result.
Dataset EncodeRows(const RawRows& rows, const Encoder& encoder, size_t classes);

}  // namespace neural::data
