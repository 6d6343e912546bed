#include "core/csv_cell.h"

#include <fast_float/fast_float.h>

#include <algorithm>

#include "core/text.h"

namespace neural {
namespace {

// Apostrophes already in front count too, or the guard could not be told from the text. So do
// spaces, which a spreadsheet may trim.
bool NeedsFormulaGuard(std::string_view text) {
  const size_t start = text.find_first_not_of("' ");
  if (start == std::string_view::npos) return false;
  if (std::string_view("=+-@\t\r\n").find(text[start]) == std::string_view::npos) return false;
  // A signed number, such as the label -1, is no formula.
  const std::string_view rest = text.substr(start + 1);
  const bool has_sign = text[start] == '-' || text[start] == '+';
  if (!has_sign || rest.empty() || rest.front() < '0' || rest.front() > '9') return true;
  double number = 0;
  return fast_float::from_chars(rest.begin(), rest.end(), number).ptr != rest.end();
}

// Semicolons, tabs and bars are quoted too, since readers guess the separator.
bool NeedsQuotes(std::string_view text) {
  const auto is_special = [](char c) {
    return c == ',' || c == ';' || c == '|' || c == '"' || c == '\t' || c == '\r' || c == '\n';
  };
  return std::ranges::any_of(text, is_special) || Trimmed(text).size() != text.size();
}

}  // namespace

void AppendCsvCell(std::string_view text, std::string& line) {
  const bool quoted = NeedsQuotes(text);
  if (quoted) line += '"';
  if (NeedsFormulaGuard(text)) line += '\'';
  if (!quoted) {
    line += text;
    return;
  }
  for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
  line += '"';
}

std::string CsvCell(std::string_view text) {
  std::string cell;
  AppendCsvCell(text, cell);
  return cell;
}

std::string_view WithoutFormulaGuard(std::string_view cell) {
  return cell.starts_with('\'') && NeedsFormulaGuard(cell) ? cell.substr(1) : cell;
}

}  // namespace neural
