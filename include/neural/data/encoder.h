#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/core/progress.h"
#include "neural/core/tensor.h"
#include "neural/data/dataset.h"
#include "neural/data/pixel_range.h"
#include "neural/data/rows.h"
#include "neural/data/times.h"

namespace neural {
class ThreadPool;
}  // namespace neural

namespace neural::data {

class ColumnKind;
class FeatureLayout;
struct Features;

// One column of the rows that a model takes: numbers, categories, times, a picture and so on.
struct InputColumn {
  static constexpr float kOtherText =
      -1;  // The raw value of a text that is none of the categories.

  InputColumn(std::string column_name, std::shared_ptr<const ColumnKind> column_kind);

  // The raw value of a cell that is spelled so: NaN for "", "NA" and their like. Throws Error where
  // the column cannot hold it, and for a column that is kept as strings: see Encoder::Read.
  float ValueOf(std::string_view text) const;

  std::string name;  // Empty where columns go by position, as in an array.
  // A raw value is the number less this. It is 0 except for dates, and for numbers that differ only
  // past the digits of a float.
  double origin = 0;
  std::shared_ptr<const ColumnKind> kind;  // What training has learnt of the column.
};

// How rows looked in training, where they were pictures in an array and are read as columns.
struct ArrayForm {
  std::vector<size_t> sides;  // Those longer than 1.
  float lowest = 0;
  float highest = 0;
  bool blank_is_unusual = false;
};

// A model's input: its columns, which turn raw rows into features. Copies share the columns, and
// const calls are safe from many threads at once.
class Encoder {
 public:
  // Throws Error unless the columns give a feature, and names are all given and distinct or all
  // empty.
  explicit Encoder(std::vector<InputColumn> columns);

  // One column, which is a picture: the values, 0 to 255, as [height][width][channels].
  Encoder(ImageShape shape, PixelScaling scaling);

  const std::vector<InputColumn>& columns() const { return columns_; }
  bool has_names() const { return !columns_.front().name.empty(); }
  size_t inputs() const { return starts_.back(); }  // The values in a raw row.
  size_t features() const;                          // The dense ones, which a network takes.
  // Of all columns that a pretrained encoder reads, side by side. 0 if there are none.
  size_t embedding_width() const { return embedding_starts_.back(); }
  const FeatureLayout& layout() const { return *layout_; }

  // Set where a row is one picture.
  std::optional<ImageShape> image_shape() const;

  // It changes no feature: by it, readers refuse arrays of another shape or scale.
  const std::optional<ArrayForm>& array_form() const { return array_form_; }
  void set_array_form(ArrayForm form) { array_form_ = std::move(form); }

  // How picture files of more than 8 bits become 0 to 255. Unset for all that they can hold.
  std::optional<PixelRange> pixel_range() const { return pixel_range_; }
  void set_pixel_range(std::optional<PixelRange> range) { pixel_range_ = range; }

  // Raw rows from cells as a file spells them, one for each column: {{"4200", "grey"}}. Throws
  // Error for a cell that its column cannot hold.
  OwnedRows Read(const std::vector<std::vector<std::string>>& cells) const;

  // Throws Error unless the rows have the width and the strings that the columns need. The calls
  // below do not check.
  void Check(Rows rows) const;

  size_t FirstValueOf(size_t column) const { return starts_[column]; }  // In a raw row.
  Cells CellsOf(Rows rows, size_t column) const;

  size_t rows_at_once() const { return rows_at_once_; }  // The most to give one thread at a time.
  Features Encode(Rows rows) const;
  // The dense features alone, into [rows][features()].
  void EncodeDense(Rows rows, MatrixView<float> features) const;

  // [rows][embedding_width()]. It may take long. `pool` may be null.
  Tensor Embed(Rows rows, ThreadPool* pool, const Progress& progress) const;

  // Whether rows can be unusual. A fitted encoder has a gate, unless an earlier release fitted it.
  bool has_gate() const { return has_gate_; }
  void set_gate(bool has_gate) { has_gate_ = has_gate; }
  // 1 for each row in which a column holds what training never showed it; empty with no gate.
  // `embeddings` is what Embed gives for the rows.
  std::vector<uint8_t> FindUnusual(Rows rows, MatrixView<const float> embeddings = {}) const;

 private:
  std::vector<InputColumn> columns_;
  std::vector<size_t> starts_;  // Of each column's values in a raw row, and then their end.
  std::vector<size_t> embedding_starts_ = {0};  // Likewise, of their embeddings.
  std::shared_ptr<const FeatureLayout> layout_;
  std::optional<ArrayForm> array_form_;
  std::optional<PixelRange> pixel_range_;
  size_t rows_at_once_ = SIZE_MAX;
  bool has_gate_ = false;
};

}  // namespace neural::data
