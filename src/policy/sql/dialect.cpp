#include "policy/sql/dialect.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/enum_names.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::policy {
namespace {

using enum SqlEngine;

[[noreturn]] void RefuseInSql(std::string_view text) {
  throw Error(fmt::format("{} cannot be written in this engine's SQL.", Quoted(text)),
              "Rename it, and certify the policy again.");
}

// Between two of `quote`, with each of `doubled` twice.
std::string QuotedForSql(std::string_view text, char quote, std::string_view doubled) {
  if (text.find('\0') != std::string_view::npos) RefuseInSql(text);
  std::string quoted(1, quote);
  for (const char letter : text) {
    quoted.append(doubled.find(letter) == std::string_view::npos ? 1 : 2, letter);
  }
  return quoted + quote;
}

}  // namespace

SqlEngine ParseSqlEngine(const std::string& name) {
  constexpr std::array<std::string_view, 4> kNames = {"duckdb", "postgres", "sqlite", "spark"};
  return ParseEnum<SqlEngine>(name, kNames, "SQL engine");
}

std::string SqlDialect::Name(std::string_view name) const {
  // Spark fills in ${variables} before it parses a query.
  if (name.empty() || (engine_ == kSpark && name.find("${") != std::string_view::npos)) {
    RefuseInSql(name);
  }
  return engine_ == kSpark ? QuotedForSql(name, '`', "`") : QuotedForSql(name, '"', "\"");
}

std::string SqlDialect::Text(std::string_view text) const {
  // In this form a backslash means the same under any setting of the server.
  if (engine_ == kPostgres && text.find('\\') != std::string_view::npos) {
    return 'E' + QuotedForSql(text, '\'', "'\\");
  }
  if (engine_ != kSpark) return QuotedForSql(text, '\'', "'");
  std::string escaped;
  for (const char letter : text) {
    const bool is_plain = std::string_view("'\\$").find(letter) == std::string_view::npos;
    escaped += is_plain ? std::string(1, letter) : fmt::format("\\u{:04x}", int{letter});
  }
  return QuotedForSql(escaped, '\'', "");
}

std::string SqlDialect::Number(double number) const {
  if (std::isinf(number)) {
    const char* sign = number < 0 ? "-" : "";
    return engine_ == kSqlite ? fmt::format("({}9e999)", sign)
                              : AsNumber(fmt::format("'{}Infinity'", sign));
  }
  std::string digits = fmt::format("{}", number);
  if (digits.find('e') == std::string::npos) digits += "e0";
  return std::signbit(number) ? '(' + digits + ')' : digits;
}

std::string SqlDialect::AsNumber(std::string_view value) const {
  if (engine_ == kPostgres) return fmt::format("CAST({} AS DOUBLE PRECISION)", value);
  if (engine_ != kSqlite) return fmt::format("TRY_CAST({} AS DOUBLE)", value);
  // SQLite casts any other text to 0, which it then does not equal.
  return fmt::format("CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL) END", value);
}

std::string SqlDialect::AsText(std::string_view value) const {
  return fmt::format("COALESCE(TRIM(CAST({} AS {})), '')", value,
                     engine_ == kSpark ? "STRING" : "TEXT");
}

std::string SqlDialect::Item(std::string_view list, size_t index) const {
  if (engine_ == kSqlite) return fmt::format("JSON_EXTRACT({}, '$[{}]')", list, index);
  if (engine_ == kSpark) return fmt::format("TRY_ELEMENT_AT({}, {})", list, index + 1);
  return fmt::format("{}[{}]", list, index + 1);
}

std::string SqlDialect::Greatest(std::span<const std::string> values) const {
  return JoinedSql(values, ", ", engine_ == kSqlite ? "MAX(" : "GREATEST(");
}

std::string_view SqlDialect::Uniform() const {
  if (engine_ == kSqlite) return "((RANDOM() & 1073741823) / 1073741824.0)";
  return engine_ == kSpark ? "RAND()" : "RANDOM()";
}

std::string_view SqlDialect::Now() const {
  constexpr std::array<std::string_view, 4> kNow = {
      "STRFTIME(MAKE_TIMESTAMP(EPOCH_US(NOW())), '%Y-%m-%dT%H:%M:%SZ')",
      R"(TO_CHAR(NOW() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'))",
      "STRFTIME('%Y-%m-%dT%H:%M:%SZ', 'now')",
      "DATE_FORMAT(TO_UTC_TIMESTAMP(NOW(), CURRENT_TIMEZONE()), "
      R"('yyyy-MM-dd\'T\'HH:mm:ss\'Z\''))"};
  return kNow.at(static_cast<size_t>(engine_));
}

std::string JoinedSql(std::span<const std::string> terms, std::string_view joint,
                      std::string_view open) {
  constexpr size_t kMostTerms = 100;
  std::vector<std::string> parts(terms.begin(), terms.end());
  while (parts.size() > 1) {
    std::vector<std::string> joined;
    for (size_t first = 0; first < parts.size(); first += kMostTerms) {
      const auto some = std::span(parts).subspan(first, std::min(kMostTerms, parts.size() - first));
      joined.push_back(some.size() == 1 ? some[0]
                                        : fmt::format("{}{})", open, fmt::join(some, joint)));
    }
    parts = std::move(joined);
  }
  return parts.front();
}

}  // namespace neural::policy
