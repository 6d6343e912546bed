#include "report/page/page.h"

namespace neural::report {

// With no "<" left in the data, no name can end the script element that holds it.
std::string PageAround(const Json& data) {
  std::string page(kPageBeforeData);
  for (const char letter : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      page += "\\u003c";
    } else {
      page += letter;
    }
  }
  return page.append(kPageAfterData);
}

}  // namespace neural::report
