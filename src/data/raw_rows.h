#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/column_rules.h"
#include "neural/core/matrix_view.h"
#include "neural/data/dataset.h"
#include "neural/data/pixel_range.h"
#include "neural/data/rows.h"
#include "neural/data/times.h"

namespace neural::data {

// Half of float32's range, so that the difference of two values is finite too.
inline constexpr float kLargestRawValue = std::numeric_limits<float>::max() / 2;

inline constexpr size_t kMostTextsInAColumn = size_t{1} << 24U;  // A float32 counts up to here.

// What reading has found out about a column. Its kind is chosen by this.
struct RawColumn {
  std::string name;  // Empty where columns go by position.
  bool is_text = false;
  std::vector<std::string> texts;  // The values of a text column are indices into these.
  double origin = 0;               // A raw value is the number less this.
  Times times = Times::kNone;
  DateOrder date_order = DateOrder::kUnknown;
  bool has_clock = false;     // Whether some date has a time of day other than midnight.
  bool is_free_text = false;  // Of a text column: its texts are prose, and no categories.
  bool holds_groups = false;  // Its values name customers or the like, so new rows bring new ones.
  // Of a text column: the spellings that were merged into one of `texts`. Of any other: the words,
  // such as "unknown", that were read as missing.
  std::vector<std::string> other_words;
};

// Labelled rows before they are encoded: either images, or a float a column with NaN for a
// missing value.
struct RawRows {
  Dataset images;
  std::vector<float> owned;
  MatrixView<const float> borrowed;  // The caller's own memory, which holds no text.
  std::vector<int32_t> labels;
  std::vector<float> weights;      // How much each row counts in training; empty for all alike.
  std::vector<std::string> files;  // Of pictures, within their folder; else empty.
  std::vector<TextColumn> texts;   // As in Rows. A table has them once its encoder is fitted.
  // Columns such as the id, as their file spells them. Some may be among the values too.
  std::vector<TextColumn> carried;
  // With --other, 1 for a row of that label, whose entry in `labels` then means nothing.
  std::vector<uint8_t> fits_no_class;

  // Decodes one of `files` again, in any shape with three channels.
  std::function<std::vector<uint8_t>(const std::string& file, ImageShape shape)> read_picture;

  size_t rows() const { return labels.size(); }
  bool are_images() const { return images.image_shape().has_value(); }
  MatrixView<const float> values() const {
    if (owned.empty()) return borrowed;
    return {owned.data(), rows(), owned.size() / rows()};
  }
  Rows view() const { return {values(), texts}; }  // Not of images.
  // Of images. Only those that are files can have another shape than their own.
  std::vector<uint8_t> PixelsAs(size_t row, ImageShape shape) const;
};

// What there is to train on.
struct RawTable {
  RawRows rows;
  std::vector<RawColumn> columns;  // Empty for images.
  // The columns are one quantity at several places, like the pixels of a colour image.
  bool columns_are_alike = false;
  std::vector<std::string> classes;
  std::string label_column;          // Empty where the labels came from elsewhere.
  size_t table_width = 0;            // The columns of its file, used or not; 0 for no table.
  std::optional<char> decimal_mark;  // Of its file, where its numbers showed one.
  // Where a row stands in its file, such as "pets.csv, line 3". Unset where there is no file.
  std::function<std::string(size_t row)> place;
  bool has_numbered_labels =
      false;                  // The classes were 0, 1, 2 and so on, and have been given names.
  std::vector<size_t> sides;  // Of an array: those dimensions of a row that are longer than 1.
  ColumnRules rules;
  std::optional<PixelRange> pixel_range;  // By which picture files were scaled.
};

// For messages: "pets.csv, line 3" or "row 2"; a quoted name, or a position from 1.
std::string PlaceOfRow(const RawTable& table, size_t row);
std::string NameOfColumn(const RawTable& table, size_t index);

// Takes these columns, which ascend, out of a table that was read by name. In any other, whose
// rows must keep their width, it makes them constant.
void LeaveOutColumns(RawTable& table, std::span<const size_t> columns);

}  // namespace neural::data
