#include "core/iso_time.h"

#include <fmt/format.h>

#include <chrono>
#include <ctime>

namespace neural {

std::string IsoDate(int64_t days) {
  constexpr int64_t kFirstDay = -719'162;
  constexpr int64_t kLastDay = 2'932'896;
  if (days < kFirstDay || days > kLastDay) return {};
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string IsoTimeOfDay(int64_t ticks, int64_t per_second) {
  const int64_t seconds = ticks / per_second;
  std::string text =
      fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (ticks % per_second <= 0) return text;
  // The leading 1 keeps the fraction's zeros.
  const std::string fraction = std::to_string(per_second + ticks % per_second);
  return text + "." + fraction.substr(1, fraction.find_last_not_of('0'));
}

std::string IsoTimestamp(int64_t ticks, int64_t per_second) {
  const int64_t per_day = kSecondsPerDay * per_second;
  const int64_t rest = ticks % per_day;
  std::string date = IsoDate(ticks / per_day - (rest < 0 ? 1 : 0));
  if (rest == 0 || date.empty()) return date;
  return date + " " + IsoTimeOfDay(rest < 0 ? rest + per_day : rest, per_second);
}

std::string IsoTimeNow() {
  const int64_t now = std::time(nullptr);
  return IsoDate(now / kSecondsPerDay) + 'T' + IsoTimeOfDay(now % kSecondsPerDay, 1) + 'Z';
}

}  // namespace neural
