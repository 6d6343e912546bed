#include "model/input/predicting/model_columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "core/text.h"
#include "model/columns/array_form.h"
#include "model/columns/column_kind.h"
#include "neural/core/error.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

// The columns of a table with no header are named by number, which holds for one width only.
bool HasNamesOfTraining(const Table& table, const ModelInput& model) {
  return !IsArray(table) && (table.has_names || table.columns.size() == model.table_width);
}

void RequireWidth(const Table& table, size_t values, const data::Encoder& encoder) {
  if (values == encoder.inputs()) return;
  throw Error(fmt::format("{}: a row has {} values, but the model takes {}.", table.source, values,
                          encoder.inputs()),
              "Give rows like those that it was trained on.");
}

std::vector<std::optional<size_t>> MatchByName(const Table& table, const data::Encoder& encoder) {
  // Indexed, since a table may have 100,000 columns.
  std::unordered_multimap<std::string, size_t> by_key;
  for (size_t i = 0; i < table.columns.size(); ++i)
    by_key.emplace(NameKey(table.columns[i].name), i);
  std::unordered_set<std::string_view> inputs;
  for (const data::InputColumn& column : encoder.columns()) inputs.insert(column.name);

  std::vector<std::optional<size_t>> positions;
  std::vector<std::string> missing;
  for (const data::InputColumn& column : encoder.columns()) {
    std::vector<std::string> spellings;
    std::vector<size_t> places;
    for (auto [entry, end] = by_key.equal_range(NameKey(column.name)); entry != end; ++entry) {
      const std::string& name = table.columns[entry->second].name;
      if (name != column.name && inputs.contains(name)) continue;  // It is another input's.
      spellings.push_back(name);
      places.push_back(entry->second);
    }
    const std::optional<size_t> found = FindName(spellings, column.name, table.source);
    positions.push_back(found ? std::optional(places[*found]) : std::nullopt);
    if (!found) missing.push_back(column.name);
  }
  if (missing.empty() || table.is_sparse) return positions;
  FailMissingColumns(table.source, missing, table.Names());
}

}  // namespace

void FailMissingColumns(std::string_view source, std::span<const std::string> missing,
                        std::span<const std::string> present) {
  throw Error(fmt::format("{}: missing {} that the model needs: {}.", source,
                          missing.size() == 1 ? "a column" : "columns", ListOfNames(missing)),
              "The file has " + ListOfNames(present) + ".");
}

TruthColumns FindLabelsAsInTraining(const Table& table, const ModelInput& model) {
  if (!HasNamesOfTraining(table, model)) return {};
  const std::vector<std::string> names = table.Names();
  for (const std::string& name : {model.label_column, std::string("label")}) {
    const auto found = name.empty() ? std::nullopt : FindName(names, name, table.source);
    if (found && NameKey(names[*found]) == NameKey(name) &&
        std::ranges::count(model.encoder.columns(), names[*found], &data::InputColumn::name) == 0) {
      return {{{names[*found], *found, false}}};
    }
  }
  return {};
}

bool GoesByName(const Table& table, const ModelInput& model) {
  return HasNamesOfTraining(table, model) && model.encoder.has_names();
}

std::vector<std::optional<size_t>> MatchColumns(const Table& table, const ModelInput& model,
                                                std::span<const std::string> taken) {
  if (GoesByName(table, model)) return MatchByName(table, model.encoder);
  std::vector<std::optional<size_t>> positions;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const std::string& name = table.columns[i].name;
    if (!name.empty() && std::ranges::count(taken, name) == 0) positions.emplace_back(i);
  }
  RequireWidth(table, positions.size(), model.encoder);
  return positions;
}

void CheckArrayRows(const Table& table, const data::Encoder& encoder) {
  std::vector<size_t> sides = table.columns.front().shape;
  RequireWidth(table, std::accumulate(sides.begin(), sides.end(), size_t{1}, std::multiplies()),
               encoder);
  std::erase(sides, 1);
  data::CheckPictureSides(encoder, sides, table.source);
  const auto needs_text = [](const data::InputColumn& column) {
    return !column.kind->takes_numbers();
  };
  if (std::ranges::any_of(encoder.columns(), needs_text)) {
    throw Error(table.source + ": the model takes columns of text, which this does not have.",
                "Give a CSV file with the columns that it was trained on.");
  }
}

}  // namespace neural::io
