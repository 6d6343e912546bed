#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace neural {

// Whether the cell stands for a missing value: empty, NaN, NA, N/A, null, None, ? and the like, in
// any letter case. Among labels only an empty cell is sure to be missing, since a class may be
// called None or NA.
bool IsMissing(std::string_view cell);

// The name of the slice whose cells are blank.
inline constexpr const char* kBlankSlice = "(missing)";

// All such cells with no spaces around them, for a reader that can only look texts up.
std::vector<std::string> AllMissingTexts();

}  // namespace neural
