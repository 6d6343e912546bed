#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/input/data_input.h"
#include "read/arrays/array_reader.h"

namespace neural::io {

// Whether a name is just "label", "target", "class" or "y".
bool IsUsualLabelName(std::string_view name);

std::vector<std::string> ArrayKeys(const std::vector<ArrayReader>& arrays);

struct ArrayRoles {
  size_t rows = 0;
  std::optional<size_t> labels;
  bool has_test_part = false;  // Beside a training part.
};

// Arrays with "test" in their name are the test part, and those with "val" are skipped. Within
// a part the labels go by name, or else are the one array of one dimension. Nothing where the
// arrays are the columns of a table. `source` names the file in messages.
std::optional<ArrayRoles> AssignArrayRoles(const std::vector<ArrayReader>& arrays,
                                           const DataLocation& location, DataPart part,
                                           const std::string& source);

}  // namespace neural::io
