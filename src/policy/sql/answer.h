#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "policy/name_matcher.h"
#include "policy/sql/query.h"

// What RowScorer does, as SQL. Each string is an expression, which is NULL for a row with no
// answer.
namespace neural::policy {

// The table's columns that hold a model's output.
struct SqlColumns {
  // Throws Error where the options do not fit the policy.
  SqlColumns(const Policy& policy, const SqlOptions& options);

  std::vector<std::string> scores;  // One for each score, or one that holds a list of them all.
  std::optional<std::string> prediction;
};

struct SqlAnswer {
  std::string prediction;
  std::vector<std::string> confidences;  // One, or one for each tag.
  std::string best_other;                // In the class view of a policy that can reject.
};

SqlAnswer AddSqlAnswer(const Policy& policy, const SqlColumns& columns, SqlQuery& query);

// `value_of(i)` where `text` spells the name i, and NULL for others and where that is empty.
std::string SqlByName(const std::string& text, const NameMatcher& names, const SqlDialect& dialect,
                      const std::function<std::string(size_t)>& value_of);

}  // namespace neural::policy
