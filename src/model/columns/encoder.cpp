#include "neural/data/encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/missing.h"
#include "core/text.h"
#include "model/columns/array_form.h"
#include "model/columns/column_kind.h"
#include "model/columns/feature_layout.h"
#include "model/columns/picture.h"
#include "neural/core/error.h"

namespace neural::data {
namespace {

constexpr size_t kMostlyZeros = 20;  // Features for each number that decides them.
constexpr size_t kFeaturesInCache = size_t{1} << 16U;
constexpr size_t kFewestRows = 6;  // As many as the kernels multiply at once.

void CheckInputColumns(const std::vector<InputColumn>& columns) {
  std::set<std::string_view> names;
  for (const InputColumn& column : columns) {
    if (column.name.empty() != columns.front().name.empty()) {
      throw Error("Some columns have a name and some have none.");
    }
    if (!column.name.empty() && !names.insert(column.name).second) {
      throw Error("Two columns are named " + Quoted(column.name) + ".");
    }
    if (column.kind->image_shape() && columns.size() > 1) {
      throw Error("A picture must be the only column of a model.");
    }
  }
}

}  // namespace

InputColumn::InputColumn(std::string column_name, std::shared_ptr<const ColumnKind> column_kind)
    : name(std::move(column_name)), origin(column_kind->origin()), kind(std::move(column_kind)) {}

float InputColumn::ValueOf(std::string_view text) const { return kind->ReadWord(text); }

Encoder::Encoder(std::vector<InputColumn> columns) : columns_(std::move(columns)), starts_({0}) {
  CheckInputColumns(columns_);
  for (const InputColumn& column : columns_) {
    starts_.push_back(starts_.back() + column.kind->width());
    embedding_starts_.push_back(embedding_width() + column.kind->embedding_width());
    rows_at_once_ = std::min(rows_at_once_, column.kind->rows_at_once());
  }
  layout_ = std::make_shared<const FeatureLayout>(columns_);
  // Categories spread into long rows of zeros, which are cheap only while they stay in the cache.
  if (features() > kMostlyZeros * layout_->packing().width()) {
    rows_at_once_ = std::min(rows_at_once_, std::max(kFeaturesInCache / features(), kFewestRows));
  }
  if (features() == 0 && layout_->sparse().empty() && embedding_width() == 0) {
    throw Error("No column gives a feature to learn from.",
                "Beside the label, give a column of numbers, or of texts that repeat.");
  }
}

Encoder::Encoder(ImageShape shape, PixelScaling scaling)
    : Encoder(std::vector{InputColumn("", std::make_shared<PictureColumn>(shape, scaling))}) {}

size_t Encoder::features() const { return layout_->packing().features; }

std::optional<ImageShape> Encoder::image_shape() const {
  return columns_.front().kind->image_shape();
}

OwnedRows Encoder::Read(const std::vector<std::vector<std::string>>& cells) const {
  OwnedRows rows{.width = inputs()};
  for (const std::vector<std::string>& row : cells) {
    if (row.size() != columns_.size()) {
      throw Error(
          fmt::format("The model takes rows of {} cells, not {}.", columns_.size(), row.size()));
    }
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string_view cell = Trimmed(row[i]);
      if (columns_[i].kind->form() != CellForm::kStrings) {
        rows.values.push_back(columns_[i].ValueOf(cell));
        continue;
      }
      rows.texts.resize(inputs());
      TextColumn& texts = rows.texts[starts_[i]];
      rows.values.push_back(IsMissing(cell) ? kMissingValue : static_cast<float>(texts.rows()));
      texts.Add(cell);
    }
  }
  return rows;
}

void Encoder::Check(Rows rows) const {
  if (rows.values.columns() != inputs()) {
    throw Error(
        fmt::format("The model takes rows of {} values, not {}.", inputs(), rows.values.columns()));
  }
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].kind->form() != CellForm::kStrings) continue;
    const size_t strings = rows.texts.size() == inputs() ? rows.texts[starts_[i]].rows() : 0;
    for (size_t row = 0; row < rows.size(); ++row) {
      const double value = rows.values(row, starts_[i]);
      if (value < 0 || value >= static_cast<double>(strings)) {
        throw Error(
            fmt::format("Row {} has no string for column {}.", row + 1, Quoted(columns_[i].name)),
            "Make the rows with Encoder::Read.");
      }
    }
  }
}

Cells Encoder::CellsOf(Rows rows, size_t column) const {
  return {rows.values.Columns(starts_[column], starts_[column + 1]),
          starts_[column] < rows.texts.size() ? &rows.texts[starts_[column]] : nullptr};
}

Features Encoder::Encode(Rows rows) const {
  Features encoded{.rows = rows.size(), .dense = Tensor({rows.size(), features()})};
  EncodeDense(rows, encoded.dense.view());
  layout_->WriteSparse(*this, rows, encoded);
  return encoded;
}

void Encoder::EncodeDense(Rows rows, MatrixView<float> features) const {
  layout_->WriteDense(*this, rows, features);
}

Tensor Encoder::Embed(Rows rows, ThreadPool* pool, const Progress& progress) const {
  Tensor embeddings({rows.size(), embedding_width()});
  for (size_t i = 0; i < columns_.size() && embeddings.size() > 0; ++i) {
    columns_[i].kind->Embed(
        CellsOf(rows, i), embeddings.view().Columns(embedding_starts_[i], embedding_starts_[i + 1]),
        pool, progress);
  }
  return embeddings;
}

std::vector<uint8_t> Encoder::FindUnusual(Rows rows, MatrixView<const float> embeddings) const {
  if (!has_gate_) return {};
  std::vector<uint8_t> flags(rows.size());
  for (size_t i = 0; i < columns_.size(); ++i)
    columns_[i].kind->FlagUnusual(CellsOf(rows, i), flags);
  for (size_t i = 0; i < columns_.size() && embeddings.columns() > 0; ++i) {
    columns_[i].kind->FlagUnusualEmbeddings(
        CellsOf(rows, i), embeddings.Columns(embedding_starts_[i], embedding_starts_[i + 1]),
        flags);
  }
  if (!array_form_ || !array_form_->blank_is_unusual) return flags;
  const BlankTest test = BlankTestOf(*array_form_);
  for (size_t row = 0; row < rows.size(); ++row) {
    if (test.IsBlank(rows.values.Row(row))) flags[row] = 1;
  }
  return flags;
}

}  // namespace neural::data
