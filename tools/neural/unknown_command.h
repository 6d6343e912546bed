#pragma once

#include <span>
#include <string>

namespace neural::cli {

// Says that `word` is no command, and which of `commands` was likely meant.
std::string UnknownCommandMessage(const std::string& word, std::span<const std::string> commands);

}  // namespace neural::cli
