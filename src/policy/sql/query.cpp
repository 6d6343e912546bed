#include "policy/sql/query.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace neural::policy {

SqlQuery::SqlQuery(SqlDialect dialect, std::string_view table) : dialect_(dialect) {
  for (size_t dot = 0; (dot = table.find('.')) != std::string_view::npos;) {
    table_ += dialect_.Name(table.substr(0, dot)) + '.';
    table.remove_prefix(dot + 1);
  }
  table_ += dialect_.Name(table);
}

// Without its table, SQLite would take the name of a missing column for a text.
std::string SqlQuery::Column(std::string_view name) const { return "t." + dialect_.Name(name); }

std::string SqlQuery::Let(std::string_view name, const std::string& value) {
  const auto is_used = [&value](const Value& earlier) {
    return value.find(earlier.name) != std::string::npos;
  };
  if (steps_.empty() || std::ranges::any_of(steps_.back(), is_used)) steps_.emplace_back();
  // The marks keep it apart from the table's columns, and from a longer name that begins alike.
  return steps_.back().emplace_back(Value{fmt::format("_{}_", name), value}).name;
}

void SqlQuery::Output(std::string_view name, const std::string& value) {
  outputs_.push_back({dialect_.Name(name), value});
}

std::string SqlQuery::List(const Step& step) {
  std::vector<std::string> items;
  items.reserve(step.size());
  for (const auto& [name, sql] : step) items.push_back(fmt::format("{} AS {}", sql, name));
  return fmt::format("{}", fmt::join(items, ",\n  "));
}

// SQLite has no lateral join, so there each output takes the steps by itself.
std::string SqlQuery::InOwnSteps(const std::string& value) const {
  std::string source;
  for (const Step& step : steps_) {
    // An offset keeps it from copying each value into all its uses.
    source = source.empty()
                 ? fmt::format("(SELECT {})", List(step))
                 : fmt::format("(SELECT *, {}\n  FROM {} LIMIT -1 OFFSET 0)", List(step), source);
  }
  return fmt::format("(SELECT {}\n  FROM {})", value, source);
}

std::string SqlQuery::From() const {
  std::string from = table_ + " AS t";
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    if (dialect_.engine() == SqlEngine::kDuckDb) {
      from = fmt::format("(SELECT *,\n  {}\nFROM {}) AS t", List(step), from);
    } else if (dialect_.engine() == SqlEngine::kPostgres) {
      from +=
          fmt::format("\nCROSS JOIN LATERAL (SELECT\n  {} OFFSET 0) AS step{}", List(step), i + 1);
    } else if (dialect_.engine() == SqlEngine::kSpark) {
      from += fmt::format("\nLATERAL VIEW INLINE(ARRAY(STRUCT(\n  {}))) step{}", List(step), i + 1);
    }
  }
  return from;
}

std::string SqlQuery::Select(std::span<const std::string> keep,
                             std::span<const std::string> replaced) const {
  std::vector<std::string> theirs;
  theirs.reserve(keep.size());
  for (const std::string& name : keep) theirs.push_back(Column(name));
  if (keep.empty()) theirs = {"t.*"};
  if (keep.empty() && dialect_.engine() == SqlEngine::kDuckDb) {
    std::vector<std::string> hidden;
    hidden.reserve(replaced.size());
    for (const std::string& name : replaced) hidden.push_back(dialect_.Name(name));
    for (const Step& step : steps_) {
      for (const Value& value : step) hidden.push_back(value.name);
    }
    theirs[0] += fmt::format(" EXCLUDE ({})", fmt::join(hidden, ", "));
  }
  Step outputs = outputs_;
  if (dialect_.engine() == SqlEngine::kSqlite) {
    for (Value& output : outputs) output.sql = InOwnSteps(output.sql);
  }
  return fmt::format("SELECT {},\n  {}\nFROM {}", fmt::join(theirs, ", "), List(outputs), From());
}

}  // namespace neural::policy
