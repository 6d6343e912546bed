#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "neural/data/times.h"

namespace neural::io {

// A date, a date with a time, or a time of day, as one cell spells it.
struct WrittenTime {
  data::Times kind = data::Times::kDates;
  // Year, month and day; or, where the order is open, the three numbers as they stand.
  std::array<int, 3> date = {1970, 1, 1};
  bool order_is_open = false;  // As in 01/02/2024 or 01-02-24.
  bool is_period = false;      // A week or a quarter. It counts as its first day.
  double clock = 0;            // Seconds since midnight, less the offset of any time zone.

  // As data::Times counts them. Unset where the calendar has no such day in that order, or the
  // order is open and kUnknown. Years of two digits run from 1969 to 2068.
  std::optional<double> Seconds(data::DateOrder order) const;
};

// Unset for any other text. docs/tables.md lists the spellings.
std::optional<WrittenTime> ScanTime(std::string_view text);

// Whether it is how pandas or a database writes a missing time.
bool IsMissingTime(std::string_view text);

}  // namespace neural::io
