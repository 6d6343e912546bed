#include "report/words/number_text.h"

#include <fmt/format.h>

#include <cmath>

#include "core/text.h"

namespace neural::report {

std::string Percent(double share) {
  if (std::isnan(share)) return "n/a";
  if (share > 0.9999 && share < 1) return ">99.99%";
  if (share > 0 && share < 0.0001) return "<0.01%";
  return fmt::format("{:.2f}%", 100 * share);
}

std::string Decimal(double value) {
  return std::isnan(value) ? "n/a" : fmt::format("{:.4f}", value);
}

std::string Count(double rows) {
  const bool whole = rows == std::floor(rows) && std::abs(rows) < 0x1p53;
  return whole ? WithCommas(static_cast<int64_t>(rows)) : fmt::format("{:.6g}", rows);
}

std::string GivenPercent(double share) { return fmt::format("{:.14g}%", 100 * share); }

std::string PercentRange(const metrics::Interval& interval) {
  if (std::isnan(interval.lower)) return "";
  return fmt::format("{:.2f}-{:.2f}", std::floor(interval.lower * 1e4) / 100,
                     std::ceil(interval.upper * 1e4) / 100);
}

std::string LeftOutLine(size_t shown, size_t all, std::string_view things) {
  if (shown == all) return "";
  return fmt::format("  Shown: {} of {} {}. The other {} are left out; --json has all.\n", shown,
                     WithCommas(static_cast<int64_t>(all)), things,
                     WithCommas(static_cast<int64_t>(all - shown)));
}

std::string Abridged(std::string_view name, size_t most_bytes) {
  if (name.size() <= most_bytes) return std::string(name);
  size_t end = most_bytes;
  const auto continues_a_letter = [](unsigned char byte) { return (byte & 0xC0U) == 0x80; };
  while (end > 0 && continues_a_letter(name[end])) --end;
  return std::string(name.substr(0, end)) + "...";
}

}  // namespace neural::report
