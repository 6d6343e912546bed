#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// 0.98765 as "98.77%", or "n/a". A share short of 0 or 1 never rounds to it.
std::string Percent(double share);

// Four decimals, or "n/a".
std::string Decimal(double value);

// "1,234", or with decimals where weights make it a fraction.
std::string Count(double rows);

// A share that the user gave, in all its digits: 0.9995 as "99.95%".
std::string GivenPercent(double share);

// "92.96-99.76", rounded outward; empty if undefined.
std::string PercentRange(const metrics::Interval& interval);

// Under a table that shows only some `things`: a line that says so. Empty if it shows all.
std::string LeftOutLine(size_t shown, size_t all, std::string_view things);

// A user's name for something, cut short with "..." if it is too long to show.
std::string Abridged(std::string_view name, size_t most_bytes = 120);

}  // namespace neural::report
