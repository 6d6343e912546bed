#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/label_keys.h"
#include "core/missing.h"
#include "core/text.h"

// What the text of one cell means, in any format.
namespace neural::io {

// How a file writes fractions. It settles only 1,234 and 1.234: other numbers speak for themselves.
enum class DecimalMark { kUnknown, kPoint, kComma };

// Reads 0.5, +5e-1, 0,5, 50%, 1,234.5, 1.234,5 and inf. Nothing for other text, NaN included, nor
// for 1,234 under kUnknown.
std::optional<double> ParseNumber(std::string_view cell, DecimalMark mark = DecimalMark::kPoint);

// As ParseNumber, and also as ledgers write amounts: $12,400, 1 234,5 € and 1'234.5, and (12.5)
// and 12.5- for negatives.
std::optional<double> ParseAmount(std::string_view cell, DecimalMark mark);

// The mark that this cell proves its file to use, if any.
DecimalMark DecimalMarkOf(std::string_view cell);

// The name of the class that a cell stands for: 1.0, +1 and 1e0 are all "1". Other
// text stays as it is, and so does 007.
std::string CanonicalLabel(std::string_view cell, DecimalMark mark = DecimalMark::kPoint);

constexpr bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace neural::io
