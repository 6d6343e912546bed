#include "read/files/table_of_texts.h"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/files/chunk_maker.h"
#include "read/files/table_files.h"
#include "read/table/column_names.h"
#include "read/table/unreadable.h"

namespace neural::io {

const TextColumn* TableOfTexts::Find(std::string_view name) const {
  const std::optional<size_t> found = FindName(names, name, source);
  return found && columns[*found].rows() == lines.size() ? &columns[*found] : nullptr;
}

const TextColumn& TableOfTexts::Require(std::string_view name, const std::string& remedy) const {
  if (const TextColumn* column = Find(name)) return *column;
  throw Error(
      fmt::format("{} has no column {}, only {}.", source, Quoted(name), ListOfNames(names)),
      remedy);
}

std::string TableOfTexts::Place(size_t row) const {
  return fmt::format("{}, {} {}", source, unit, lines[row]);
}

TableOfTexts ReadTableOfTexts(const std::string& path, const InputOptions& reading,
                              std::span<const std::string> wanted, ThreadPool& pool,
                              const Progress& progress, std::optional<ReplyOptions> replies) {
  const auto is_wanted = [wanted](std::string_view name) {
    return wanted.empty() || HasName(wanted, name);
  };
  const auto choice = [&](std::string_view name, size_t /*position*/) {
    return is_wanted(name) ? ColumnUse::kText : ColumnUse::kNone;
  };
  SourceOptions options = SourceOptionsOf(reading, progress);
  options.has_header = true;
  options.replies = std::move(replies);
  TableFiles files({path}, options, Memory::kGrows);
  TableOfTexts all{.source = NameOfInput({path})};
  // Records of JSON may lack a key.
  const auto fill_gaps = [&all](TextColumn& texts) {
    while (texts.rows() < all.lines.size()) texts.Add("");
  };
  // By a column's name, and by how many columns of its table had that name before.
  std::map<std::pair<std::string, int>, size_t> places;
  for (std::span<Table> tables; !(tables = files.Next(pool, choice)).empty();) {
    for (const Table& table : tables) {
      all.unit = table.unit;
      std::map<std::string_view, int> uses;
      for (const Column& column : table.columns) {
        const auto [place, is_new] =
            places.try_emplace({column.name, uses[column.name]++}, all.names.size());
        if (is_new) {
          all.names.push_back(column.name);
          all.columns.emplace_back(column.name);
        }
        if (!is_wanted(column.name)) continue;
        RequireReadable(table, column);
        TextColumn& texts = all.columns[place->second];
        fill_gaps(texts);
        for (size_t row = 0; row < column.rows(); ++row) column.AddTextTo(row, texts);
      }
      all.lines.insert(all.lines.end(), table.lines.begin(), table.lines.end());
    }
  }
  for (TextColumn& texts : all.columns) {
    if (is_wanted(texts.name())) fill_gaps(texts);
  }
  return all;
}

}  // namespace neural::io
