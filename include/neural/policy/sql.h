#pragma once

#include <optional>
#include <string>
#include <vector>

#include "neural/policy/audit_shares.h"
#include "neural/policy/policy.h"

namespace neural::policy {

enum class SqlEngine { kDuckDb, kPostgres, kSqlite, kSpark };

// Reads "duckdb", "postgres", "sqlite" or "spark". Throws Error for anything else.
SqlEngine ParseSqlEngine(const std::string& name);

struct SqlOptions {
  std::string table = "predictions";  // Dots part it from its schema and its catalogue.
  std::vector<std::string> keep;      // The table's columns to give; by default all.
  std::optional<AuditShares> audit;

  // The columns, where they have other names than the policy knows.
  std::vector<std::string> scores;
  std::optional<std::string> prediction;
  std::optional<std::string> by;
  std::optional<std::string> group;
};

// One SELECT that decides the rows of a table as a Decider would. A row that a Decider would
// refuse, such as one whose score is NULL or NaN, goes to review. Throws Error for options that do
// not fit the policy, and for a name that the engine cannot spell.
std::string ToSql(const Policy& policy, SqlEngine engine, const SqlOptions& options = {});

}  // namespace neural::policy
