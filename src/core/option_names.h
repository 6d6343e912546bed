#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace neural {

// Messages spell options as the command's flags. What stands in double quotes is the user's own
// text, and names no option.

// The message for a caller that is not the command: each option becomes spell(name).
std::string RespellOptions(std::string_view message,
                           const std::function<std::string(std::string_view name)>& spell);

}  // namespace neural
