#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>

namespace neural {

// A spelling that is no category, and the index of the category that it stands for.
using Aliases = std::map<std::string, size_t, std::less<>>;

// A spreadsheet saves Python's True as TRUE, and a model should know it still. So do false, yes
// and no.
Aliases BooleanAliases(std::span<const std::string> categories);

}  // namespace neural
