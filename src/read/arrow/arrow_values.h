#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/core/predictions.h"
#include "read/arrow/arrow_type.h"
#include "read/arrow/c_interface.h"

namespace neural::io {

// A view of one Arrow array of any type, which must be valid. A dictionary is looked through, and
// so are runs of equal values.
class ArrowValues {
 public:
  using Kind = ArrowType::Kind;

  // Throws Error for types that nest deeper than the limit.
  ArrowValues(const ArrowSchema& schema, const ArrowArray& array, size_t depth = 0);

  std::string_view name() const { return name_; }
  Kind kind() const { return type_.kind; }
  bool holds_numbers() const { return kind() >= Kind::kSigned && kind() <= Kind::kDuration; }
  bool is_nested() const { return kind() >= Kind::kList && kind() <= Kind::kStruct; }
  int64_t length() const { return array_->length; }
  // A struct's fields, a list's items, or a map's entries, which are structs of key and value.
  std::span<const ArrowValues> children() const { return children_; }
  // The widest type of all floats in it.
  std::optional<ScoreType> float_type() const;

  // The numbers themselves, where they are doubles that lie side by side and none is null.
  const double* PlainDoubles() const;
  // Fills `numbers` from this row on, where they are other plain numbers that doubles hold exactly.
  bool WidenPlainNumbers(int64_t row, std::span<double> numbers) const;

  bool IsNull(int64_t row) const;

  // The rest are for rows that are not null.
  double Number(int64_t row) const;  // Of numbers and booleans. A duration is in seconds.
  // Any value that is not nested, as UTF-8 that may lie in `scratch`. Times are ISO text in UTC.
  // A value that has no text gives an UnreadableWord.
  std::string_view Text(int64_t row, std::string& scratch) const;
  std::pair<int64_t, int64_t> ItemRows(int64_t row) const;    // A list's or a map's, in its child.
  int64_t FieldRow(int64_t row) const { return Place(row); }  // A struct's, in its children.

 private:
  int64_t Place(int64_t row) const;  // In the buffers of array_, or negative for none.
  bool is_plain() const;
  int64_t RunOf(int64_t row) const;
  int64_t IntegerAt(size_t buffer, int64_t place) const;
  std::string_view BytesAt(int64_t place) const;
  std::string DecimalAt(int64_t place) const;
  std::string ScalarAt(int64_t place) const;

  std::string_view name_;
  std::string_view type_name_;  // For messages.
  ArrowType type_;
  const ArrowArray* array_;              // With a dictionary, the dictionary.
  const ArrowArray* indices_ = nullptr;  // Into the dictionary, if there is one.
  ArrowType index_type_;
  const ArrowArray* runs_ = nullptr;  // If there are runs: its children are their ends and values.
  ArrowType run_end_type_;
  std::vector<ArrowValues> children_;
};

}  // namespace neural::io
