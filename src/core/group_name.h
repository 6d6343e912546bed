#pragma once

#include <string>
#include <string_view>

namespace neural {

// The same for all spellings of one customer or other group: 17, 017 and 17.0, or any letter case.
// Empty for a cell that names nobody, such as NA or "guest". It views `cell` or `scratch`.
std::string_view GroupName(std::string_view cell, std::string& scratch);

}  // namespace neural
