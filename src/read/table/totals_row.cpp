#include "read/table/totals_row.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"

namespace neural::io {
namespace {

bool NamesTotals(std::string_view cell) {
  static constexpr std::array<std::string_view, 18> kWords = {
      "total", "totals",  "grand total", "subtotal", "sum",   "all",
      "mean",  "average", "avg",         "overall",  "summe", "gesamt",
      "somme", "totale",  "totaal",      "suma",     "итого", "合计"};
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::ranges::find(kWords, Lowercase(cell)) != kWords.end();
}

// One column in the rows above the last.
struct CellsAbove {
  size_t numbers = 0;
  size_t words = 0;
  double sum = 0;
  double highest = 0;
  bool has_last_word = false;

  CellsAbove(std::span<const Table> tables, size_t index, std::string_view last_word) {
    for (const Table& table : tables) {
      const Column& column = table.columns[index];
      for (size_t row = 0; row + (&table == &tables.back() ? 1 : 0) < column.rows(); ++row) {
        if (const double number = column.numbers()[row]; !std::isnan(number)) {
          ++numbers;
          sum += number;
          highest = std::max(highest, number);
        } else if (column.Code(row) >= 0) {
          ++words;
          has_last_word = has_last_word || column.words()[column.Code(row)] == last_word;
        }
      }
    }
  }
};

}  // namespace

bool EndsWithTotals(std::span<const Table> tables) {
  const Table& table = tables.back();
  if (table.rows() == 0) return false;
  const size_t last = table.rows() - 1;
  bool named = false;
  bool stands_out = false;
  size_t blanks = 0;
  size_t sums = 0;
  size_t other_numbers = 0;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    const double number = column.numbers()[last];
    if (column.IsBlank(last)) {
      ++blanks;
    } else if (std::isnan(number)) {
      const std::string word = column.Text(last);
      if (blanks < i || !NamesTotals(word)) return false;
      const CellsAbove above(tables, i, word);
      if (above.has_last_word) return false;
      named = true;
      stands_out = above.numbers > above.words;
    } else {
      // A row that is not called "Total" is data if any of its numbers is not its column's sum.
      if (!named && other_numbers > 0) return false;
      const CellsAbove above(tables, i, {});
      const bool beyond_all = number > std::max(above.highest, 1.0) && above.numbers > 3;
      const bool is_sum = std::abs(number - above.sum) <= 1e-4 * number;
      ++(beyond_all && is_sum ? sums : other_numbers);
      stands_out = stands_out || (beyond_all && number > 2 * above.highest);
    }
  }
  if (named) return stands_out || sums > 0 || blanks > 0;
  return other_numbers == 0 && sums > 1;
}

}  // namespace neural::io
