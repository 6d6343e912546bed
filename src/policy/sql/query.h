#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/sql/dialect.h"

namespace neural::policy {

// A SELECT that adds columns to the rows of a table. It works them out in steps, so that no value
// is computed twice, and none of the steps shows in the result.
class SqlQuery {
 public:
  SqlQuery(SqlDialect dialect, std::string_view table);

  const SqlDialect& dialect() const { return dialect_; }

  // The table's column of this name.
  std::string Column(std::string_view name) const;

  // Names a value, which may use the table's columns and earlier values. Returns that name.
  std::string Let(std::string_view name, const std::string& value);

  void Output(std::string_view name, const std::string& value);

  // `keep` are the table's columns to give, or none for all. Of all, an engine that can do so
  // leaves out those in `replaced`.
  std::string Select(std::span<const std::string> keep,
                     std::span<const std::string> replaced) const;

 private:
  struct Value {
    std::string name;
    std::string sql;
  };
  using Step = std::vector<Value>;  // Its values do not use each other.

  static std::string List(const Step& step);
  std::string From() const;
  std::string InOwnSteps(const std::string& value) const;

  SqlDialect dialect_;
  std::string table_;
  std::vector<Step> steps_;
  Step outputs_;
};

}  // namespace neural::policy
