#pragma once

#include <string_view>

namespace neural::serve {

// A file of assets/, or one that the pages share with the reports. Empty for any other name.
std::string_view AssetNamed(std::string_view name);

}  // namespace neural::serve
