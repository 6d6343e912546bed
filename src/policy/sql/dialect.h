#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "neural/policy/sql.h"

namespace neural::policy {

// All that the engines spell differently within an expression.
class SqlDialect {
 public:
  explicit SqlDialect(SqlEngine engine) : engine_(engine) {}

  SqlEngine engine() const { return engine_; }

  // Users' text, which stays text whatever it holds. They throw Error where that cannot be done.
  std::string Name(std::string_view name) const;
  std::string Text(std::string_view text) const;

  // A float64, and no decimal, which an engine could round otherwise.
  std::string Number(double number) const;

  // The value as a float64, or NULL for a text that is no number. Postgres fails on that instead.
  std::string AsNumber(std::string_view value) const;
  // Without spaces around it. NULL is the empty text.
  std::string AsText(std::string_view value) const;
  // Counted from 0.
  std::string Item(std::string_view list, size_t index) const;
  std::string Greatest(std::span<const std::string> values) const;

  std::string_view Uniform() const;  // A new random number in 0..1 for each row.
  std::string_view Now() const;      // As the text 2024-03-01T09:30:00Z.

 private:
  SqlEngine engine_;
};

// The terms with `joint` between them, each hundred within `open` and ")": SQLite limits both the
// arguments of a function and the depth of an expression.
std::string JoinedSql(std::span<const std::string> terms, std::string_view joint,
                      std::string_view open = "(");

}  // namespace neural::policy
