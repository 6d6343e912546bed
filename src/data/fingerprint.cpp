#include "data/fingerprint.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "neural/core/random.h"

namespace neural::data {
namespace {

uint64_t HashPair(uint64_t first, uint64_t second) { return Random(first, second).Next(); }

}  // namespace

uint64_t HashBytes(std::string_view bytes, uint64_t seed) {
  uint64_t hash = HashPair(seed, bytes.size());
  const auto absorb = [&hash](const char* start, size_t count) {
    uint64_t word = 0;
    std::memcpy(&word, start, count);
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32U;
  };
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) absorb(bytes.data(), 8);
  if (!bytes.empty()) absorb(bytes.data(), bytes.size());
  return HashPair(hash, 0);
}

uint64_t HashRow(const RawRows& rows, size_t row) {
  return rows.are_images() ? HashValues(rows.images.Pixels(row))
                           : HashValues(rows.values().Row(row));
}

uint64_t Fingerprint(const RawRows& rows) {
  uint64_t hash = HashValues<int32_t>(rows.labels);
  for (size_t row = 0; row < rows.rows(); ++row) hash = HashPair(hash, HashRow(rows, row));
  return hash;
}

uint64_t Fingerprint(const RawTable& table) {
  uint64_t hash = Fingerprint(table.rows);
  for (const std::string& name : table.classes) hash = HashBytes(name, hash);
  for (const RawColumn& column : table.columns) {
    hash = HashBytes(column.name, hash);
    for (const std::string& text : column.texts) hash = HashBytes(text, hash);
  }
  return hash;
}

uint64_t Fingerprint(const Predictions& predictions) {
  std::vector<uint64_t> class_hashes;
  class_hashes.reserve(predictions.schema.classes.size());
  for (const std::string& name : predictions.schema.classes) {
    class_hashes.push_back(HashBytes(name));
  }
  // Sums, over rows and over columns, do not depend on the order of either.
  uint64_t all_rows = 0;
  const double* score = predictions.scores.data();
  for (const int32_t label : predictions.labels) {
    uint64_t row = 0;
    for (size_t column = 0; column < predictions.score_columns; ++column) {
      row += HashPair(class_hashes[column], std::bit_cast<uint32_t>(static_cast<float>(*score++)));
    }
    all_rows += HashPair(row, class_hashes[label]);
  }
  return all_rows;
}

}  // namespace neural::data
