#include "core/csv_cell.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/text.h"

namespace neural {
namespace {

constexpr std::array<bool, 256> LetterSet(std::string_view letters) {
  std::array<bool, 256> is_in{};
  for (const char letter : letters) is_in[static_cast<uint8_t>(letter)] = true;
  return is_in;
}

constexpr auto kBeginsFormula = LetterSet("=+-@\t\r\n");
// Semicolons, tabs and bars too, since readers guess the separator.
constexpr auto kNeedsQuotes = LetterSet(",;|\"\t\r\n");

// Apostrophes already in front count too, or the guard could not be told from the text. So do
// spaces, which a spreadsheet may trim.
bool NeedsFormulaGuard(std::string_view text) {
  size_t start = 0;
  while (start < text.size() && (text[start] == '\'' || text[start] == ' ')) ++start;
  if (start == text.size() || !kBeginsFormula[static_cast<uint8_t>(text[start])]) return false;
  // A signed number, such as the label -1, is no formula.
  const std::string_view rest = text.substr(start + 1);
  const bool has_sign = text[start] == '-' || text[start] == '+';
  if (!has_sign || rest.empty() || rest.front() < '0' || rest.front() > '9') return true;
  double number = 0;
  return fast_float::from_chars(rest.begin(), rest.end(), number).ptr != rest.end();
}

bool NeedsQuotes(std::string_view text) {
  const auto is_special = [](uint8_t letter) { return kNeedsQuotes[letter]; };
  return std::ranges::any_of(text, is_special) || Trimmed(text).size() != text.size();
}

}  // namespace

char* WriteCsvCell(std::string_view text, char* out) {
  const bool quoted = NeedsQuotes(text);
  if (quoted) *out++ = '"';
  if (NeedsFormulaGuard(text)) *out++ = '\'';
  if (!quoted) return std::ranges::copy(text, out).out;
  for (const char letter : text) out = std::fill_n(out, letter == '"' ? 2 : 1, letter);
  *out++ = '"';
  return out;
}

void AppendCsvCell(std::string_view text, std::string& line) {
  const size_t start = line.size();
  line.resize(start + MostCsvCellBytes(text.size()));
  line.resize(WriteCsvCell(text, line.data() + start) - line.data());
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
