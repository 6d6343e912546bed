#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/features/row_source.h"

// Which column or array of a model's input is which. `source` names the file in messages.
namespace neural::io {

// Letter case counts only where it tells two names apart. Throws Error if that leaves several.
std::optional<size_t> FindName(const std::vector<std::string>& names, std::string_view wanted,
                               const std::string& source);

// Throws Error, naming the flag that asked for it, where there is none.
size_t RequireName(const std::vector<std::string>& names, std::string_view wanted,
                   const std::string& source, std::string_view flag);

// The one name such as label, target, class or y. Throws Error for none or several.
size_t GuessLabelColumn(const std::vector<std::string>& names, const std::string& source);

std::vector<std::string> ArrayKeys(const std::vector<ArrayReader>& arrays);

struct ArrayRoles {
  size_t rows = 0;
  std::optional<size_t> labels;
  bool has_test_part = false;  // Beside a training part.
};

// Arrays with "test" in their name are the test part, and those with "val" are passed over. Within
// a part the labels go by name, or else are the one array of one dimension.
ArrayRoles AssignArrayRoles(const std::vector<ArrayReader>& arrays, const DataLocation& location,
                            DataPart part, const std::string& source);

}  // namespace neural::io
