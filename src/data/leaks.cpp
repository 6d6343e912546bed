#include "data/leaks.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "data/fingerprint.h"

namespace neural::data {
namespace {

// Among fewer, measurements too are often all different and in order.
constexpr size_t kFewestRowsForAnId = 20;

// Such as "id", "user_id", "PassengerId" or "row_index", but not "acid".
bool IsNamedLikeAnId(std::string_view name) {
  if (name.ends_with("Id") || name.ends_with("ID")) return true;
  const std::string last_word = Lowercase(name.substr(name.find_last_of(" _-.") + 1));
  return last_word == "id" || last_word == "index" || last_word == "key";
}

bool LooksLikeRowId(const RawTable& table, size_t index) {
  const MatrixView<const float> values = table.rows.values();
  const RawColumn& column = table.columns[index];
  if (column.is_text) return column.texts.size() == values.rows();
  std::vector<float> numbers;
  for (size_t row = 0; row < values.rows(); ++row) {
    if (values(row, index) != std::floor(values(row, index))) return false;  // Also if missing.
    numbers.push_back(values(row, index));
  }
  const bool in_order = std::ranges::is_sorted(numbers);
  std::ranges::sort(numbers);
  // Past 2^24, float32 makes neighbouring whole numbers equal.
  const auto repeats = [](float a, float b) { return a == b && std::abs(a) < 0x1p24F; };
  if (numbers.front() == numbers.back() ||
      std::ranges::adjacent_find(numbers, repeats) != numbers.end()) {
    return false;
  }
  const bool close = numbers.back() - numbers.front() < 2 * static_cast<float>(numbers.size());
  return in_order || close || IsNamedLikeAnId(column.name);
}

}  // namespace

std::vector<size_t> FindRowIds(const RawTable& table) {
  std::vector<size_t> found;
  if (table.rows.rows() < kFewestRowsForAnId) return found;
  for (size_t index = 0; index < table.columns.size() && !table.columns_are_alike; ++index) {
    if (LooksLikeRowId(table, index)) found.push_back(index);
  }
  return found;
}

TwinFinder::TwinFinder(const RawRows& rows, std::span<const size_t> training) {
  hashes_.reserve(training.size());
  for (const size_t row : training) hashes_.push_back(HashRow(rows, row));
  std::ranges::sort(hashes_);
}

bool TwinFinder::HasTwin(const RawRows& rows, size_t row) const {
  return std::ranges::binary_search(hashes_, HashRow(rows, row));
}

}  // namespace neural::data
