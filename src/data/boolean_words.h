#pragma once

#include <array>
#include <string_view>

namespace neural::data {

// A spreadsheet saves Python's True as TRUE, and a model should know it still.
inline constexpr std::array<std::array<std::string_view, 3>, 4> kBooleanWords = {
    {{"true", "True", "TRUE"},
     {"false", "False", "FALSE"},
     {"yes", "Yes", "YES"},
     {"no", "No", "NO"}}};

}  // namespace neural::data
