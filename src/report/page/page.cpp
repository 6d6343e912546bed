#include "report/page/page.h"

#include "core/iso_time.h"

namespace neural::report {

// With no "<" left in the data, no name can end the script element that holds it.
std::string PageAround(Json data) {
  const std::string now = IsoTimeNow();
  data["made_on"] = now.substr(0, now.find('T'));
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
