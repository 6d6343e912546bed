#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/hash.h"
#include "data/raw_rows.h"
#include "neural/core/predictions.h"

// Hashes that tell rows apart by accident, not against forgery. They are stored in files, so they
// must never change.
namespace neural::data {

template <typename T>
uint64_t HashValues(std::span<const T> values, uint64_t seed = 0) {
  return HashBytes({reinterpret_cast<const char*>(values.data()), values.size_bytes()}, seed);
}

// Of a row's inputs, without its label.
uint64_t HashRow(const RawRows& rows, size_t row);

// Of all that they hold, in its order.
uint64_t Fingerprint(const RawRows& rows);
uint64_t Fingerprint(const RawTable& table);

// Of the labels and scores of predictions with a score a class. It survives what a round trip
// through another program may do: reorder rows or columns, and lose a score's last digits.
uint64_t Fingerprint(const Predictions& predictions);

}  // namespace neural::data
