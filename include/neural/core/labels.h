#pragma once

#include <string_view>

// Labels that a person may give, and that are no class.
namespace neural {

inline constexpr std::string_view kSkippedLabel = "(skipped)";  // They could not tell.
inline constexpr std::string_view kOtherLabel = "(other)";      // The row fits none of the classes.

}  // namespace neural
