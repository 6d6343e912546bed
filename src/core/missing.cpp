#include "core/missing.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace neural {
namespace {

constexpr std::array<std::string_view, 14> kMissingSpellings = {
    "",     "?",    "na",   "n/a",   "#n/a",    "<na>",    "nan",
    "-nan", "null", "none", "#num!", "#div/0!", "#value!", "#ref!"};
// Excel's rarer errors, and those of its German, French and Spanish editions. It writes them in
// capitals alone.
constexpr std::array<std::string_view, 26> kSpreadsheetErrors = {
    "#NAME?",   "#NULL!",    "#SPILL!",  "#CALC!",        "#FIELD!",  "#BLOCKED!", "#CONNECT!",
    "#BUSY!",   "#UNKNOWN!", "#PYTHON!", "#GETTING_DATA", "#ERROR!",  "#NV",       "#WERT!",
    "#BEZUG!",  "#ZAHL!",    "#VALEUR!", "#NOM?",         "#NOMBRE!", "#NUL!",     "#N/D",
    "#¡VALOR!", "#¡DIV/0!",  "#¡REF!",   "#¡NUM!",        "#¿NOMBRE?"};
constexpr size_t kLongestMissingSpelling =
    std::ranges::max(kMissingSpellings, {}, &std::string_view::size).size();

}  // namespace

bool IsMissing(std::string_view cell) {
  cell = Trimmed(cell);
  if (cell.starts_with('#') && std::ranges::count(kSpreadsheetErrors, cell) > 0) return true;
  return cell.size() <= kLongestMissingSpelling &&
         std::ranges::find(kMissingSpellings, Lowercase(cell)) != kMissingSpellings.end();
}

std::vector<std::string> AllMissingTexts() {
  std::vector<std::string> texts(kMissingSpellings.begin(), kMissingSpellings.end());
  // Spell each text in every letter case: each pass doubles those that have a letter at this place.
  for (size_t place = 0; place < kLongestMissingSpelling; ++place) {
    for (size_t i = 0, known = texts.size(); i < known; ++i) {
      std::string text = texts[i];
      if (place >= text.size() || text[place] < 'a' || text[place] > 'z') continue;
      text[place] = static_cast<char>(text[place] - 'a' + 'A');
      texts.push_back(text);
    }
  }
  texts.insert(texts.end(), kSpreadsheetErrors.begin(), kSpreadsheetErrors.end());
  return texts;
}

}  // namespace neural
