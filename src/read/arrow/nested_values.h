#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "read/arrow/arrow_values.h"

// Arrow's lists, maps and structs, in the forms that the readers of other formats know.
namespace neural::io {

// Appends the row's value, of any type, as JSON. Floats stay exact.
void AppendAsJson(const ArrowValues& values, int64_t row, std::string& json);

// Whether each row is a list of numbers, or one of Spark's vectors, which is a struct.
bool HoldsNumberLists(const ArrowValues& values);

// Replaces `numbers` with those of a row that is not null; NaN stands for a null among them. False
// for a sparse vector too long to be scores, such as Spark's hashed features.
bool ReadNumberList(const ArrowValues& values, int64_t row, std::vector<double>& numbers);

// Roughly how many cells and items all rows make.
size_t CountValues(const ArrowValues& values);

}  // namespace neural::io
