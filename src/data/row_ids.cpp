#include "data/row_ids.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "core/text.h"

namespace neural::data {
namespace {

// Among fewer, measurements too are often all different and in order.
constexpr size_t kFewestRowsForAnId = 20;
constexpr size_t kRowsForASlip = 50;
constexpr size_t kMostFilesOfCounter = 24;

// Such as "order_no", "ticket number" or "ref". A measurement may be named so too, so this counts
// only where the numbers also run in order.
bool IsNamedLikeASerial(std::string_view name) {
  constexpr std::array<std::string_view, 9> kWords = {"no",  "nr",  "num",    "number",   "#",
                                                      "ref", "seq", "serial", "reference"};
  if (name.ends_with('.')) name.remove_suffix(1);
  return name.ends_with("No") || name.ends_with("Number") ||
         std::ranges::count(kWords, Lowercase(name.substr(name.find_last_of(" _-.") + 1))) > 0;
}

// As a counter's values do, even if it counts in tens, or half of its rows have been taken out.
bool RisesInEqualSteps(const std::vector<float>& sorted) {
  std::vector<float> steps;
  for (size_t i = 1; i < sorted.size(); ++i) steps.push_back(sorted[i] - sorted[i - 1]);
  return 2 * std::ranges::count(steps, std::ranges::min(steps)) >= std::ssize(steps);
}

bool LooksLikeRowId(const RawTable& table, size_t index) {
  const MatrixView<const float> values = table.rows.values();
  const RawColumn& column = table.columns[index];
  if (column.is_text) return !column.is_free_text && column.texts.size() == values.rows();
  if (column.times != Times::kNone) return false;
  // A counter is still one with a few gaps, repeats and rows out of order.
  const size_t slips = table.rules.leaves_out_ids ? values.rows() / kRowsForASlip : 0;
  std::vector<std::pair<float, size_t>> cells;  // With their rows.
  size_t falls = 0;
  size_t steps_of_one = 0;
  for (size_t row = 0; row < values.rows(); ++row) {
    const float value = values(row, index);
    if (std::isnan(value)) continue;
    if (value != std::floor(value)) return false;
    falls += !cells.empty() && value < cells.back().first ? 1 : 0;
    steps_of_one += !cells.empty() && value == cells.back().first + 1 ? 1 : 0;
    cells.emplace_back(value, row);
  }
  if (values.rows() - cells.size() > slips) return false;
  const bool is_named = IsNamedLikeAnId(column.name);
  // Each of a few files may count its rows from 1.
  if (is_named && falls <= std::min(slips, kMostFilesOfCounter) &&
      steps_of_one + 2 * slips > values.rows())
    return true;
  std::ranges::sort(cells);
  std::vector<float> numbers = {cells.front().first};  // Each once.
  size_t repeats = 0;
  for (size_t i = 1; i < cells.size(); ++i) {
    const auto [value, row] = cells[i];
    // Past 2^24, float32 makes neighbouring whole numbers equal. But amounts repeat there too.
    if (value != numbers.back() || (is_named && std::abs(value) >= 0x1p24F)) {
      numbers.push_back(value);
      continue;
    }
    // A copy of a row has its id too.
    const bool is_copy = is_named && table.rules.leaves_out_ids && values.columns() > 1 &&
                         std::ranges::equal(std::as_bytes(values.Row(row)),
                                            std::as_bytes(values.Row(cells[i - 1].second)));
    if (!is_copy && ++repeats > slips) return false;
  }
  if (numbers.front() == numbers.back() || numbers.size() < kFewestRowsForAnId) return false;
  if (is_named) return true;
  const bool in_order = falls <= slips;
  if (LooksLikeUnixTime(column.origin + numbers.front()) &&
      LooksLikeUnixTime(column.origin + numbers.back())) {
    return false;
  }
  if (numbers.back() - numbers.front() < 2 * static_cast<float>(numbers.size())) return true;
  if (!table.rules.leaves_out_ids) return in_order;
  return in_order && (RisesInEqualSteps(numbers) || IsNamedLikeASerial(column.name));
}

}  // namespace

bool IsNamedLikeAnId(std::string_view name) {
  if (name.ends_with("Id") || name.ends_with("ID")) return true;
  const std::string last_word = Lowercase(name.substr(name.find_last_of(" _-.") + 1));
  return last_word == "id" || last_word == "index" || last_word == "key";
}

bool LooksLikeUnixTime(double number) {
  return std::ranges::any_of(std::array{1.0, 1e3, 1e6, 1e9}, [number](double unit) {
    return number > 1.1e9 * unit && number < 2.2e9 * unit;
  });
}

std::vector<size_t> FindRowIds(const RawTable& table) {
  std::vector<size_t> found;
  if (table.rows.rows() < kFewestRowsForAnId) return found;
  for (size_t index = 0; index < table.columns.size() && !table.columns_are_alike; ++index) {
    if (LooksLikeRowId(table, index)) found.push_back(index);
  }
  return found;
}

}  // namespace neural::data
