#pragma once

#include <string>

namespace neural::report {

// 0.98765 as "98.77%", or "n/a". A share short of 0 or 1 never rounds to it.
std::string Percent(double share);

// Four decimals, or "n/a".
std::string Decimal(double value);

// "1,234", or with decimals where weights make it a fraction.
std::string Count(double rows);

// A share that the user gave, in all its digits: 0.9995 as "99.95%".
std::string GivenPercent(double share);

}  // namespace neural::report
