#pragma once

#include <string_view>

namespace neural::report {

// The report's page on either side of its data. cmake/Embed.cmake makes them from report/page/.
extern const std::string_view kPageBeforeData;
extern const std::string_view kPageAfterData;

}  // namespace neural::report
