#include "io/features/row_source.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <limits>
#include <utility>

#include "core/text.h"
#include "data/raw_rows.h"
#include "io/bytes/file_format.h"
#include "io/features/names.h"
#include "io/images/idx_test_set.h"
#include "neural/core/error.h"

namespace neural::io {

RowSource::RowSource(ByteSource bytes, const DataLocation& location, DataPart part)
    : name_(bytes.name()) {
  if (location.labels_file) labels_ = OpenLabelFile(*location.labels_file, location.label);
  const FileFormat format = DetectFormat(bytes);
  if (format == FileFormat::kJson) {
    throw Error(name_ + ": JSON is read for predictions, but not as a model's input.",
                "Save the rows as CSV or as NumPy arrays.");
  }
  if (format == FileFormat::kArrays) {
    OpenArrayRows(std::move(bytes), location, part);
    return;
  }
  table_.emplace(std::move(bytes));
  width_ = table_->columns().size();
  if (location.label && !labels_) {
    label_column_ = RequireName(table_->columns(), *location.label, name_, "--label");
  }
}

RowSource::RowSource(data::Dataset images, std::string_view name)
    : name_(Printable(name)),
      images_(std::move(images)),
      width_(images_.features()),
      row_shape_{images_.image_shape()->height, images_.image_shape()->width} {
  labels_ = {name_, [set = images_, row = size_t{0}](std::string& label) mutable {
               if (row == set.rows()) return false;
               label = std::to_string(set.labels()[row++]);
               return true;
             }};
}

void RowSource::OpenArrayRows(ByteSource bytes, const DataLocation& location, DataPart part) {
  std::vector<ArrayReader> arrays = OpenArrays(std::move(bytes));
  const ArrayRoles roles = AssignArrayRoles(arrays, location, part, name_);
  has_test_part_ = roles.has_test_part;
  if (roles.labels && !labels_) labels_ = LabelsOfArray(std::move(arrays[*roles.labels]));
  array_.emplace(std::move(arrays[roles.rows]));
  name_ = array_->name();
  width_ = array_->columns();
  if (array_->shape().empty() || width_ == 0) throw Error(name_ + ": the array has no columns.");
  row_shape_.assign(array_->shape().begin() + 1, array_->shape().end());
}

double RowSource::share() const {
  if (table_) return table_->share();
  return static_cast<double>(rows_) / static_cast<double>(array_ ? array_->rows() : images_.rows());
}

bool RowSource::holds_integers() const {
  return array_ && array_->kind() != NpyHeader::Kind::kFloat;
}

bool RowSource::NextValues() {
  if (table_) return table_->Next();
  if (array_) return array_->ReadNumbers(1, numbers_) == 1;
  if (rows_ == images_.rows()) return false;
  const std::span<const uint8_t> pixels = images_.Pixels(rows_);
  numbers_.assign(pixels.begin(), pixels.end());
  return true;
}

bool RowSource::Next() {
  const bool has_row = NextValues();
  if (labels_ && labels_->next(label_) != has_row) {
    throw Error(fmt::format("{} has {} labels than {} has rows: the shorter ends after {}.",
                            labels_->name, has_row ? "fewer" : "more", name_, WithCommas(rows_)),
                "Give one label a row, in the same order.");
  }
  if (!has_row) return false;
  if (label_column_) {
    label_ = CanonicalLabel(table_->cells()[*label_column_], table_->decimal_mark());
  }
  ++rows_;
  return true;
}

std::string RowSource::Place() const {
  return table_ ? fmt::format("{}, line {}", name_, table_->line())
                : fmt::format("{}, row {}", name_, rows_);
}

std::string RowSource::Place(size_t column) const {
  return Place() + ", column " +
         (table_ ? Quoted(table_->columns()[column]) : std::to_string(column + 1));
}

std::optional<float> RowSource::NumberAt(size_t column) const {
  constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();
  const std::optional<double> number =
      table_ ? ParseAmount(table_->cells()[column], table_->decimal_mark()) : numbers_[column];
  if (!number) return IsMissing(table_->cells()[column]) ? std::optional(kMissing) : std::nullopt;
  if (std::isnan(*number)) return kMissing;
  if (std::abs(*number) > data::kLargestRawValue) {
    throw Error(fmt::format("{}: {} is too large to compute with.", Place(column), *number),
                "Mend the value, or make it a missing one: an empty cell, or NaN.");
  }
  return static_cast<float>(*number);
}

RowSource OpenRows(const DataLocation& location, DataPart part) {
  std::error_code ignored;
  if (std::filesystem::is_directory(location.path, ignored)) {
    return RowSource(ReadIdxTestSet(location.path), location.path);
  }
  return RowSource(ByteSource::Open(location.path), location, part);
}

}  // namespace neural::io
