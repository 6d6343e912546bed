#include "model/columns/feature_layout.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "kernels/ramps.h"
#include "model/columns/column_kind.h"
#include "model/columns/number.h"

namespace neural::data {
namespace {

bool IsGroup(Block block) { return block >= Block::kCategories && block <= Block::kRamps; }

// Replaces the group's number, which lies on its first feature, by all of its features.
void SpreadGroup(const FeatureGroup& group, float* out) {
  const float number = *out;
  if (!group.zero_knot) {
    std::fill_n(out, group.count, 0.0F);
    if (number >= 0) out[static_cast<size_t>(number)] = 1;
    return;
  }
  const auto zero = static_cast<float>(*group.zero_knot);
  for (int ramp = 0; ramp < static_cast<int>(group.count); ++ramp) {
    const auto start = static_cast<float>(ramp);
    const float climbed = std::min(std::max(number - start, 0.0F), 1.0F);
    out[ramp] = kernels::kRampHeight * (climbed - (start < zero ? 1.0F : 0.0F));
  }
}

}  // namespace

FeatureLayout::FeatureLayout(std::span<const InputColumn> columns) {
  std::vector<std::vector<FeaturePart>> parts;
  std::vector<Column> placed;
  for (const InputColumn& column : columns) {
    const std::vector<FeatureWriter::Place> places(parts.emplace_back(column.kind->parts()).size());
    placed.push_back({placed.size(), places, places});
  }
  for (const Block block : {Block::kNumbers, Block::kMarks, Block::kCategories, Block::kCycles,
                            Block::kRamps, Block::kSparse}) {
    for (Column& column : placed) {
      for (size_t i = 0; i < column.spread.size(); ++i) {
        if (parts[column.index][i].block != block) continue;
        column.packed[i] = column.spread[i] = Reserve(parts[column.index][i]);
        if (IsGroup(block)) column.packed[i].first = packing_.width() - 1;
      }
    }
  }
  Sort(columns, std::move(placed));
}

FeatureWriter::Place FeatureLayout::Reserve(const FeaturePart& part) {
  if (part.block == Block::kSparse) {
    sparse_.push_back(part.count);
    return {part.block, sparse_.size() - 1, part.count};
  }
  size_t& used = packing_.features;
  const size_t first = std::exchange(used, used + part.count);
  if (part.block < Block::kCategories) packing_.plain = used;
  if (!IsGroup(part.block)) return {part.block, first, part.count};
  packing_.groups.push_back(
      {first, part.count,
       part.block == Block::kRamps ? std::optional(part.zero_knot) : std::nullopt});
  return {part.block, first, 1};
}

void FeatureLayout::Sort(std::span<const InputColumn> columns, std::vector<Column> placed) {
  size_t next_value = 0;
  bool continues_run = false;
  for (Column& column : placed) {
    const ColumnKind& kind = *columns[column.index].kind;
    const size_t value = std::exchange(next_value, next_value + kind.width());
    const auto* number = dynamic_cast<const NumberColumn*>(&kind);
    const bool is_scaled =
        number != nullptr && column.spread.size() == 1 && !number->features().squashes;
    if (is_scaled) {
      if (!continues_run) runs_.push_back({value, column.spread.front().first});
      runs_.back().centers.push_back(number->features().center);
      runs_.back().scales.push_back(number->features().scale);
    } else if (!column.spread.empty()) {
      const bool is_dense = column.spread.front().block != Block::kSparse;
      (is_dense ? dense_ : others_).push_back(std::move(column));
    }
    continues_run = is_scaled;
  }
}

void FeatureLayout::WriteScaledRuns(Rows rows, MatrixView<float> out) const {
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const ScaledRun& run : runs_) {
      const float* values = &rows.values(row, run.first_value);
      float* features = &out(row, run.first_feature);
      for (size_t i = 0; i < run.centers.size(); ++i) {
        const float scaled = (values[i] - run.centers[i]) * run.scales[i];
        features[i] = std::isnan(values[i]) ? 0 : scaled;
      }
    }
  }
}

void FeatureLayout::WritePacked(const Encoder& encoder, Rows rows, MatrixView<float> out) const {
  WriteScaledRuns(rows, out);
  const FeatureWriter::Targets targets{out};
  for (const Column& column : dense_) {
    encoder.columns()[column.index].kind->Encode(encoder.CellsOf(rows, column.index),
                                                 {targets, column.packed});
  }
}

void FeatureLayout::WriteDense(const Encoder& encoder, Rows rows, MatrixView<float> out) const {
  WriteScaledRuns(rows, out);
  const FeatureWriter::Targets targets{out};
  for (const Column& column : dense_) {
    encoder.columns()[column.index].kind->Encode(encoder.CellsOf(rows, column.index),
                                                 {targets, column.spread});
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const FeatureGroup& group : packing_.groups) SpreadGroup(group, &out(row, group.first));
  }
}

void FeatureLayout::WriteSparse(const Encoder& encoder, Rows rows, Features& out) const {
  out.sparse.assign(sparse_.size(), {});
  const FeatureWriter::Targets targets{{}, out.sparse};
  for (const Column& column : others_) {
    encoder.columns()[column.index].kind->Encode(encoder.CellsOf(rows, column.index),
                                                 {targets, column.spread});
  }
}

}  // namespace neural::data
