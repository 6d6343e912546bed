#include "core/group_name.h"

#include <algorithm>

#include "core/missing.h"
#include "core/text.h"

namespace neural {

std::string_view GroupName(std::string_view cell, std::string& scratch) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  // No word for a missing value ends in a digit, as most ids do.
  if (cell.empty() || (!is_digit(cell.back()) && IsMissing(cell))) return "";
  if (!std::ranges::all_of(cell, is_digit)) {
    cell = scratch = Lowercase(Trimmed(cell));
    // A table with gaps has its whole numbers saved as 7.0.
    const std::string_view whole = cell.substr(0, cell.size() - (cell.ends_with(".0") ? 2 : 0));
    if (whole.empty() || !std::ranges::all_of(whole, is_digit))
      return cell == "guest" || cell == "anonymous" ? std::string_view() : cell;
    cell = whole;
  }
  return cell.substr(std::min(cell.find_first_not_of('0'), cell.size() - 1));
}

}  // namespace neural
