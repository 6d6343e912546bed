#include "data/leaks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>

#include "core/text.h"
#include "kernels/sort.h"
#include "neural/core/random.h"

namespace neural::data {
namespace {

// Sorted by a column that gives it away, the label changes at most this share as often as by
// chance. For two classes, such a column is wrong in about one row of a hundred.
constexpr double kGiveawayShare = 0.05;
constexpr double kFewestChangesToJudge = 15;
constexpr size_t kRowsSearchedForGiveaways = 2'000;

constexpr size_t kFewestRowsForHindsight = 20;
constexpr size_t kRowsForAStray = 100;  // Real tables have a few cells filled in by mistake.

// What people write in a cell for which they have nothing.
bool IsPlaceholder(std::string_view text) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"–", "—", "(blank)", "(empty)", "(none)", "missing", "n.a.",
                                       "nil", "not applicable", "unknown"});
  return text.size() < 16 && (text.find_first_not_of("-_./ ") == std::string_view::npos ||
                              std::ranges::count(kWords, Lowercase(text)) > 0);
}

// For each class, the rows in which the column is neither blank nor zero. Unset where those hold
// only one value, as a flag's do, or plainly are of several classes.
std::optional<std::vector<size_t>> CountFilledRows(const RawTable& table, size_t index) {
  const RawColumn& column = table.columns[index];
  const MatrixView<const float> values = table.rows.values();
  std::vector<size_t> filled(table.classes.size());
  size_t in_all = 0;
  size_t most_in_a_class = 0;
  float first = 0;
  bool varies = false;
  for (size_t row = 0; row < values.rows(); ++row) {
    const float value = values(row, index);
    if (std::isnan(value) ||
        (column.is_text ? IsPlaceholder(column.texts[static_cast<size_t>(value)])
                        : column.origin + value == 0))
      continue;
    if (in_all++ == 0) first = value;
    varies = varies || value != first;
    most_in_a_class = std::max(most_in_a_class, ++filled[table.rows.labels[row]]);
    if (2 * kRowsForAStray * (in_all - most_in_a_class) > values.rows()) return std::nullopt;
  }
  return varies ? std::optional(filled) : std::nullopt;
}

// A few rows of each class, in a random order.
std::vector<size_t> SampleOfEachClass(const RawTable& table) {
  std::vector<size_t> order(table.rows.rows());
  std::iota(order.begin(), order.end(), 0);
  Random(1).Shuffle(std::span(order));
  const size_t most = std::max<size_t>(kRowsSearchedForGiveaways / table.classes.size(), 10);
  std::vector<size_t> taken(table.classes.size());
  std::erase_if(order, [&](size_t row) { return ++taken[table.rows.labels[row]] > most; });
  // The rare classes are now at the end.
  Random(2).Shuffle(std::span(order));
  return order;
}

// How often the label changes from row to row, once the rows are sorted by a column.
size_t CountLabelChanges(const RawTable& table, size_t index, std::span<const size_t> sample) {
  std::vector<uint64_t> keys;  // The value, and then the place in the sample.
  keys.reserve(sample.size());
  for (const size_t row : sample) {
    const float value = table.rows.values()(row, index);
    uint32_t key = std::isnan(value) ? 0 : kernels::ToSortKey(value);
    // Texts are numbered as they come, which says much in a file that is sorted by its label.
    if (table.columns[index].is_text) key = static_cast<uint32_t>(Random(key).Next());
    keys.push_back(uint64_t{key} << 32U | keys.size());
  }
  kernels::SortKeys(keys);
  const auto label = [&](size_t i) { return table.rows.labels[sample[keys[i] & 0xFFFF'FFFFU]]; };
  size_t changes = 0;
  for (size_t i = 1; i < keys.size(); ++i) changes += label(i) != label(i - 1) ? 1 : 0;
  return changes;
}

}  // namespace

std::vector<size_t> FindGiveaways(const RawTable& table) {
  if (table.columns.empty() || table.columns_are_alike || table.classes.size() < 2) return {};
  const std::vector<size_t> sample = SampleOfEachClass(table);
  std::vector<double> counts(table.classes.size());
  for (const size_t row : sample) ++counts[table.rows.labels[row]];
  const auto rows = static_cast<double>(sample.size());
  double by_chance = 0;
  for (const double count : counts) by_chance += count * (rows - count) / rows;
  const auto fewest = static_cast<double>(counts.size() - std::ranges::count(counts, 0.0) - 1);
  if (by_chance - fewest < kFewestChangesToJudge) return {};
  std::vector<size_t> found;
  for (size_t index = 0; index < table.columns.size(); ++index) {
    if (table.columns[index].is_free_text) continue;  // Telling the class is what it is for.
    const auto changes = static_cast<double>(CountLabelChanges(table, index, sample));
    if (changes - fewest <= kGiveawayShare * (by_chance - fewest)) found.push_back(index);
  }
  return found;
}

std::vector<Hindsight> FindHindsight(const RawTable& table) {
  if (table.columns.empty() || table.columns_are_alike) return {};
  const size_t rows = table.rows.rows();
  std::vector<size_t> rows_of_class(table.classes.size());
  for (const int32_t label : table.rows.labels) ++rows_of_class[label];
  std::vector<Hindsight> found;
  for (size_t index = 0; index < table.columns.size(); ++index) {
    const std::optional<std::vector<size_t>> filled = CountFilledRows(table, index);
    if (!filled) continue;
    const size_t label = std::ranges::max_element(*filled) - filled->begin();
    const size_t inside = (*filled)[label];
    const size_t outside = std::reduce(filled->begin(), filled->end()) - inside;
    const size_t other_rows = rows - rows_of_class[label];
    if (inside >= kFewestRowsForHindsight && 10 * inside >= 9 * rows_of_class[label] &&
        2 * other_rows >= kFewestRowsForHindsight &&
        kRowsForAStray * outside <= std::min(inside, other_rows)) {
      found.push_back({index, label});
    }
  }
  return found;
}

}  // namespace neural::data
