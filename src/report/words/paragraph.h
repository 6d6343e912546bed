#pragma once

#include <string>
#include <string_view>

namespace neural::report {

// The words in lines that fit a terminal, each ending in a newline.
std::string Paragraph(std::string_view words);

}  // namespace neural::report
