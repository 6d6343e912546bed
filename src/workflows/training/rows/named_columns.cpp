#include "workflows/training/rows/named_columns.h"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "core/iso_time.h"
#include "neural/core/error.h"
#include "read/table/column_names.h"

namespace neural::workflows {
namespace {

std::string NameOrPosition(const data::RawTable& table, size_t index) {
  const std::string& name = table.columns[index].name;
  return name.empty() ? std::to_string(index + 1) : name;
}

// An exact match comes before one in another letter case.
template <typename NameAt>
std::optional<size_t> FindByName(size_t count, const NameAt& name_at, std::string_view name) {
  std::optional<size_t> found;
  for (size_t i = 0; i < count; ++i) {
    if (name_at(i) == name) return i;
    if (!found && io::NameKey(name_at(i)) == io::NameKey(name)) found = i;
  }
  return found;
}

std::string SpellingOfValue(const data::RawColumn& column, float value) {
  if (std::isnan(value)) return {};
  if (column.is_text) return column.texts[static_cast<size_t>(value)];
  const double number = column.origin + value;
  if (column.times == data::Times::kDates) return IsoTimestamp(std::llround(number), 1);
  return column.origin == 0 && std::floor(value) != value ? fmt::to_string(value)
                                                          : fmt::to_string(number);
}

}  // namespace

std::optional<size_t> FindInput(const data::RawTable& table, std::string_view name) {
  return FindByName(table.columns.size(), [&](size_t i) { return NameOrPosition(table, i); }, name);
}

const TextColumn* FindCarried(const data::RawRows& rows, std::string_view name) {
  const auto index =
      FindByName(rows.carried.size(), [&](size_t i) { return rows.carried[i].name(); }, name);
  return index ? &rows.carried[*index] : nullptr;
}

std::string CarryInput(data::RawTable& table, size_t index) {
  std::string name = NameOrPosition(table, index);
  if (const TextColumn* carried = FindCarried(table.rows, name);
      carried != nullptr && carried->name() == name) {
    return name;
  }
  TextColumn& texts = table.rows.carried.emplace_back(name);
  const MatrixView<const float> values = table.rows.values();
  for (size_t row = 0; row < values.rows(); ++row) {
    texts.Add(SpellingOfValue(table.columns[index], values(row, index)));
  }
  return name;
}

std::string CarryNamed(data::RawTable& table, const std::string& name, std::string_view flag) {
  if (const TextColumn* carried = FindCarried(table.rows, name)) return carried->name();
  if (const std::optional<size_t> index = FindInput(table, name)) return CarryInput(table, *index);
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (size_t i = 0; i < table.columns.size(); ++i) names.push_back(NameOrPosition(table, i));
  if (names.empty()) {
    throw Error(fmt::format("{} names a column, and pictures have none.", flag),
                "To keep related pictures together, give each group a subfolder in its class's "
                "folder, and add --group folder.",
                "group");
  }
  io::FailNoColumn(names, name, "The data", flag);
}

}  // namespace neural::workflows
