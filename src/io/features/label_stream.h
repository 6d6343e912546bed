#pragma once

#include <functional>
#include <optional>
#include <string>

#include "io/arrays/array_reader.h"

namespace neural::io {

// Labels that are kept apart from their rows.
struct LabelStream {
  std::string name;  // Safe to print.
  // Writes the next canonical label, or returns false at the end.
  std::function<bool(std::string& label)> next;
};

// One label a row, or one-hot rows.
LabelStream LabelsOfArray(ArrayReader array);

// A table or arrays. `column` chooses among several columns or arrays.
LabelStream OpenLabelFile(const std::string& path, const std::optional<std::string>& column);

}  // namespace neural::io
