#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/raw_rows.h"
#include "io/features/row_source.h"
#include "neural/core/error.h"
#include "neural/core/progress.h"

namespace neural::io {

// Reads one column of a training table in a single pass, while finding out whether it holds
// numbers or text. As long as it may be text, each value is the index of its cell's text.
class TrainingColumnReader {
 public:
  TrainingColumnReader(size_t column, bool always_text)
      : column_(column), always_text_(always_text) {}

  // The value of the current row. `earlier` is this column in the rows so far, which is rewritten
  // once it is plain that the column holds numbers.
  float Read(const RowSource& source, MatrixView<float> earlier);

  // Settles the kind of the column, whose values are `all`. Throws Error for a few texts among
  // many numbers, which are more likely slips than categories.
  data::RawColumn Finish(const RowSource& source, MatrixView<float> all, const Progress& progress);

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  size_t AddText(const RowSource& source, std::string_view text);
  void BecomeNumeric(MatrixView<float> values);
  std::string DescribeText(const RowSource& source) const;

  size_t column_;
  bool always_text_;
  bool numeric_ = false;
  std::unordered_map<std::string, size_t, TextHash, std::equal_to<>> indices_;
  std::vector<std::optional<float>> numbers_;  // What each text reads as.
  size_t numeric_cells_ = 0;
  size_t text_cells_ = 0;
  std::string first_text_;  // Where it stands and what it is, for a message.
};

}  // namespace neural::io
