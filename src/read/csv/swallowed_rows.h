#pragma once

#include <string_view>

namespace neural::io {

// A cell such as `"5 inch` and a later one such as `pipe 3"` make one sound record of all the lines
// between them. This tells such a record from one with a text of several lines: each of its lines
// would be a row like the first, with numbers in the same columns.
bool HasSwallowedRows(std::string_view record, char separator);

}  // namespace neural::io
