#include "train/ensemble/packed_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/column_features.h"

namespace neural::train {
namespace {

constexpr size_t kRowsPackedAtOnce = 1024;

size_t TextFeaturesOf(const data::InputColumn& column) {
  return column.categories.size() + (column.marks_missing ? 1 : 0);
}

// In the order of Encoder::Encode.
void PackRow(const std::vector<data::InputColumn>& columns, std::span<const float> row,
             float* out) {
  for (size_t i = 0; i < columns.size(); ++i) {
    const data::InputColumn& column = columns[i];
    if (column.is_text) continue;
    const float z = std::isnan(row[i]) ? 0 : (row[i] - column.center) * column.scale;
    *out++ = column.squashes ? data::Squash(z, row[i]) : z;
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].is_text && columns[i].marks_missing) *out++ = std::isnan(row[i]) ? 1 : 0;
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].is_text) continue;
    *out++ = std::isnan(row[i]) ? static_cast<float>(columns[i].categories.size()) : row[i];
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    for (const data::Cycle& cycle : columns[i].cycles) {
      *out++ = std::isnan(row[i])
                   ? -1
                   : static_cast<float>(data::StepOfCycle(cycle, columns[i].origin, row[i]));
    }
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].knots.empty()) *out++ = data::PositionAmongKnots(columns[i], row[i]);
  }
}

}  // namespace

Packing::Packing(const data::Encoder& encoder) {
  const std::vector<data::InputColumn>& columns = encoder.columns();
  for (const auto& column : columns) {
    if (!column.is_text) plain += column.marks_missing ? 2 : 1;
  }
  features = plain;
  const auto add = [this](size_t count, std::optional<size_t> zero_knot) {
    groups.push_back({features, count, zero_knot});
    features += count;
  };
  for (const auto& column : columns) {
    if (column.is_text) add(TextFeaturesOf(column), std::nullopt);
  }
  for (const auto& column : columns) {
    for (const data::Cycle& cycle : column.cycles) add(cycle.steps, std::nullopt);
  }
  for (const auto& column : columns) {
    if (!column.knots.empty()) add(data::RampsOf(column), column.zero_knot);
  }
}

data::Dataset PackRows(const data::RawRows& rows, const data::Encoder& encoder, size_t classes,
                       ThreadPool& pool) {
  const MatrixView<const float> values = rows.values();
  Tensor packed({rows.rows(), Packing(encoder).width()});
  pool.ParallelFor((rows.rows() + kRowsPackedAtOnce - 1) / kRowsPackedAtOnce, [&](size_t block) {
    const size_t end = std::min(rows.rows(), (block + 1) * kRowsPackedAtOnce);
    for (size_t row = block * kRowsPackedAtOnce; row < end; ++row) {
      PackRow(encoder.columns(), values.Row(row), &packed(row, 0));
    }
  });
  return {std::move(packed), rows.labels, classes};
}

}  // namespace neural::train
