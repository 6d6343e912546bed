#include "workflows/labelling/text_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/files/chunk_maker.h"
#include "read/table/unreadable.h"

namespace neural::workflows {

TextColumn* TableOfTexts::Find(std::string_view name) {
  auto found = std::ranges::find(columns, name, &TextColumn::name);
  if (found == columns.end()) {
    found = std::ranges::find(columns, Lowercase(name),
                              [](const TextColumn& column) { return Lowercase(column.name()); });
  }
  return found == columns.end() ? nullptr : &*found;
}

TextColumn& TableOfTexts::Require(std::string_view name, const std::string& remedy) {
  if (TextColumn* column = Find(name)) return *column;
  throw Error(
      fmt::format("{} has no column {}, only {}.", source, Quoted(name), ListOfNames(names)),
      remedy);
}

std::string TableOfTexts::Place(size_t row) const {
  return fmt::format("{}, {} {}", source, unit, lines[row]);
}

TableOfTexts ReadTableOfTexts(const std::string& path, const io::InputOptions& reading,
                              const std::function<bool(std::string_view name)>& is_wanted,
                              ThreadPool& pool, const Progress& progress) {
  io::SourceOptions options = io::SourceOptionsOf(reading, progress);
  options.has_header = true;
  io::TableFiles files({path}, options, io::Memory::kGrows);
  const auto choice = [&](std::string_view name, size_t /*position*/) {
    return is_wanted(name) ? io::ColumnUse::kText : io::ColumnUse::kNone;
  };
  TableOfTexts all{.source = io::NameOfInput({path})};
  for (std::span<io::Table> tables; !(tables = files.Next(pool, choice)).empty();) {
    for (const io::Table& table : tables) {
      all.unit = table.unit;
      for (const io::Column& column : table.columns) {
        if (std::ranges::count(all.names, column.name) == 0) {
          all.names.push_back(column.name);
          if (is_wanted(column.name)) all.columns.emplace_back(column.name);
        }
        if (!is_wanted(column.name)) continue;
        io::RequireReadable(table, column);
        TextColumn& texts = *all.Find(column.name);
        // Records of JSON may lack a key.
        while (texts.rows() < all.lines.size()) texts.Add("");
        for (size_t row = 0; row < column.rows(); ++row) column.AddTextTo(row, texts);
      }
      all.lines.insert(all.lines.end(), table.lines.begin(), table.lines.end());
    }
  }
  for (TextColumn& texts : all.columns) {
    while (texts.rows() < all.lines.size()) texts.Add("");
  }
  return all;
}

}  // namespace neural::workflows
