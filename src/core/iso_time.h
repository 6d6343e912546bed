#pragma once

#include <cstdint>
#include <string>

// Times as ISO 8601 text, the way pandas writes them to CSV. `per_second` ticks make a second, and
// it is a power of ten.
namespace neural {

inline constexpr int64_t kSecondsPerDay = 86'400;

// Days since 1970 as "2024-03-01". Empty, like a missing value, outside the years 1 to 9999.
std::string IsoDate(int64_t days);

// Ticks since midnight as "09:30:00", or "09:30:00.25".
std::string IsoTimeOfDay(int64_t ticks, int64_t per_second);

// Ticks since 1970 as "2024-03-01 09:30:00", or the date alone at midnight.
std::string IsoTimestamp(int64_t ticks, int64_t per_second);

// The present second as "2024-03-01T09:30:00Z".
std::string IsoTimeNow();

}  // namespace neural
