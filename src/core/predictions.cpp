#include "neural/core/predictions.h"

#include <algorithm>

#include "core/score_type.h"

namespace neural {
namespace {

template <typename Stored, typename Widen>
void WidenRows(const ScoreMatrix& scores, size_t begin, size_t end, double* out, Widen widen) {
  const Stored* row =
      static_cast<const Stored*>(scores.data) + static_cast<ptrdiff_t>(begin) * scores.row_stride;
  const auto columns = static_cast<ptrdiff_t>(scores.columns);
  if (scores.row_stride == columns && (scores.column_stride == 1 || columns == 1)) {
    for (size_t i = 0; i < (end - begin) * scores.columns; ++i) out[i] = widen(row[i]);
    return;
  }
  for (ptrdiff_t index = 0; index < static_cast<ptrdiff_t>(end - begin); ++index) {
    for (ptrdiff_t column = 0; column < columns; ++column) {
      *out++ = widen(row[index * scores.row_stride + column * scores.column_stride]);
    }
  }
}

template <typename T>
ScoreMatrix RowMajor(std::span<const T> values, size_t columns, ScoreType type) {
  return {values.data(), type, columns == 0 ? 0 : values.size() / columns, columns,
          static_cast<ptrdiff_t>(columns)};
}

template <typename T>
void Extend(std::vector<T>& values, std::span<const T> more) {
  values.insert(values.end(), more.begin(), more.end());
}

// For marks that only some batches have. The rows of the others get the zero value.
template <typename T>
void ExtendMarks(std::vector<T>& marks, std::span<const T> more, size_t rows) {
  if (marks.empty() && more.empty()) return;
  marks.resize(rows - more.size());
  Extend(marks, more);
}

}  // namespace

ScoreMatrix ScoreMatrix::Of(std::span<const float> values, size_t columns) {
  return RowMajor(values, columns, ScoreType::kFloat32);
}

ScoreMatrix ScoreMatrix::Of(std::span<const double> values, size_t columns) {
  return RowMajor(values, columns, ScoreType::kFloat64);
}

void ScoreMatrix::CopyRows(size_t begin, size_t end, std::span<double> out) const {
  if (widened || type == ScoreType::kFloat64) {
    WidenRows<double>(*this, begin, end, out.data(), [](double value) { return value; });
  } else if (type == ScoreType::kFloat32) {
    WidenRows<float>(*this, begin, end, out.data(), [](float value) { return double{value}; });
  } else {
    WidenRows<uint16_t>(*this, begin, end, out.data(), WidenFloat16);
  }
}

ScoreMatrix ScoreMatrix::Column(size_t index) const {
  const bool is_double = widened || type == ScoreType::kFloat64;
  const ptrdiff_t bytes = is_double ? 8 : (type == ScoreType::kFloat32 ? 4 : 2);
  ScoreMatrix one = *this;
  one.data = static_cast<const char*>(data) + static_cast<ptrdiff_t>(index) * column_stride * bytes;
  one.columns = 1;
  return one;
}

PredictionBatch Predictions::Batch() const {
  ScoreMatrix matrix = ScoreMatrix::Of(scores, score_columns);
  matrix.type = score_type;
  matrix.widened = true;
  return {&schema, labels,       matrix, predictions,           weights, slices, lines,
          source,  skipped_rows, unit,   ids ? &*ids : nullptr, kept,    tags,   predicted_tags,
          unusual, failures};
}

void Predictions::Append(const PredictionBatch& batch) {
  schema = *batch.schema;
  score_columns = batch.scores.columns;
  score_type = batch.scores.type;
  if (source.empty()) source = batch.source;
  skipped_rows += batch.skipped_rows;
  Extend(labels, batch.labels);
  Extend(predictions, batch.predictions);
  Extend(weights, batch.weights);
  Extend(slices, batch.slices);
  Extend(lines, batch.lines);
  Extend(tags, batch.tags);
  Extend(predicted_tags, batch.predicted_tags);
  ExtendMarks(unusual, batch.unusual, labels.size());
  ExtendMarks(failures, batch.failures, labels.size());
  unit = batch.unit;
  if (batch.ids != nullptr) {
    if (!ids) ids.emplace(batch.ids->name());
    ids->Append(*batch.ids);
  }
  // Files may differ in the columns that they keep.
  for (const TextColumn& more : batch.kept) {
    auto same = std::ranges::find(kept, more.name(), &TextColumn::name);
    if (same == kept.end()) same = kept.emplace(same, more.name());
    while (same->rows() + batch.rows() < labels.size()) same->Add({});
    if (same->rows() < labels.size()) same->Append(more);
  }
  for (TextColumn& column : kept) {
    while (column.rows() < labels.size()) column.Add({});
  }
  const size_t held = scores.size();
  scores.resize(held + batch.rows() * score_columns);
  batch.scores.CopyRows(0, batch.rows(), std::span(scores).subspan(held));
}

}  // namespace neural
