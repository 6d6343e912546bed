#include "data/fingerprint.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace neural::data {

uint64_t HashRow(const RawRows& rows, size_t row) {
  if (rows.are_images()) return HashValues(rows.images.Pixels(row));
  const std::span<const float> values = rows.values().Row(row);
  if (rows.texts.empty()) return HashValues(values);
  uint64_t hash = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const bool is_string = rows.texts[i].rows() > 0 && !std::isnan(values[i]);
    hash = is_string ? HashBytes(rows.texts[i][static_cast<size_t>(values[i])], hash)
                     : HashValues(values.subspan(i, 1), hash);
  }
  return hash;
}

uint64_t Fingerprint(const RawRows& rows) {
  uint64_t hash = HashValues<int32_t>(rows.labels);
  if (!rows.weights.empty()) hash = HashPair(hash, HashValues<float>(rows.weights));
  for (size_t row = 0; row < rows.rows(); ++row) hash = HashPair(hash, HashRow(rows, row));
  return hash;
}

uint64_t Fingerprint(const RawTable& table) {
  uint64_t hash = Fingerprint(table.rows);
  for (const std::string& name : table.classes) hash = HashBytes(name, hash);
  for (const RawColumn& column : table.columns) {
    hash = HashBytes(column.name, hash);
    if (column.origin != 0) hash = HashPair(hash, std::bit_cast<uint64_t>(column.origin));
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
