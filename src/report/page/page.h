#pragma once

#include <string>
#include <string_view>

#include "report/json/json.h"

namespace neural::report {

// The report's page on either side of its data. cmake/Embed.cmake makes them from report/page/.
extern const std::string_view kPageBeforeData;
extern const std::string_view kPageAfterData;

// The whole page, which draws `data` and today's date. Its key "page" says which kind of page: see
// page/main.js.
std::string PageAround(Json data);

}  // namespace neural::report
