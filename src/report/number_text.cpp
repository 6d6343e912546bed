#include "report/number_text.h"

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

}  // namespace neural::report
