#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/text_column.h"
#include "neural/policy/audit_shares.h"
#include "neural/policy/policy.h"

namespace neural::policy {

// Throws Error for a share outside 0..1, and where the policy cannot be audited with these shares.
void CheckAuditShares(const Policy& policy, AuditShares shares);

// The column of the policy's groups in later rows, if it has groups. Throws Error if it has none
// and `newly_named` is given.
std::optional<std::string> GroupColumnOf(const Policy& policy,
                                         const std::optional<std::string>& newly_named);

// What names a row's group. None for a blank cell, whose row is a group by itself.
std::optional<uint64_t> GroupKey(std::string_view cell);

// The draws are whole numbers below this.
inline constexpr double kMostDraw = 1e9;

struct AuditMarks {
  std::vector<uint8_t> marked;
  // With groups, a random number for each row. The row with the least stands for its group, so an
  // audit finds it again, also where a group's rows were decided in several runs.
  std::vector<double> draws;
};

// Picks rows for a person to check, of those that none would otherwise see.
class AuditSample {
 public:
  AuditSample(const Policy& policy, AuditShares shares, std::optional<uint64_t> seed);

  // Marks the next rows. One with an id is picked or not wherever it stands. Others go by their
  // place, and without a seed afresh in each run. With `groups`, one row is drawn from all the rows
  // of each, as in certifying, and only that one can be marked.
  AuditMarks Mark(std::span<const Action> actions, const TextColumn* ids, const TextColumn* groups);

 private:
  double ShareOf(Action action) const;

  AuditShares shares_;
  uint64_t id_seed_;
  uint64_t place_seed_;
  uint64_t rows_ = 0;
};

}  // namespace neural::policy
