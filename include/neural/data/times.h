#pragma once

#include <string_view>

namespace neural::data {

// What a column's numbers count, in seconds.
enum class Times {
  kNone,
  kDates,       // Since 1970-01-01 00:00 UTC.
  kTimesOfDay,  // Since midnight.
};

// How a date such as 01/02/03 is read.
enum class DateOrder { kUnknown, kDayMonthYear, kMonthDayYear, kYearMonthDay };

// "dmy", "mdy" or "ymd", and "" for kUnknown. Parsing another name than those three throws Error.
std::string_view Name(DateOrder order);
DateOrder ParseDateOrder(std::string_view name);

}  // namespace neural::data
