#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "predictions/labels/class_table.h"
#include "read/table/column.h"

namespace neural::io {

// A question mark, or a spreadsheet's error. An empty cell, and None, mean that there are no tags.
bool SaysTagsAreUnknown(std::string_view text);

// The parts between separators, trimmed, less those that are empty.
std::vector<std::string> SplitTags(std::string_view text, char separator);

// The tags that a cell lists, as people, JSON, Python, NumPy or Postgres write them:
//
//   news;sport   news|sport   news,sport   news sport   ["news", "sport"]   ['news' 'sport']
//   {news,sport}   [0, 3]   {"news": 1, "sport": 0}
//
// A tag's name may hold a separator itself, so the first reading wins under which all are `known`.
std::vector<std::string> TagsInCell(const Column& column, size_t row, const ClassTable& known);
std::vector<std::string> TagsInText(std::string_view text, const ClassTable& known);

}  // namespace neural::io
