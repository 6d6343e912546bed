#include "neural/policy/coverage_check.h"

#include <cmath>
#include <tuple>

namespace neural::policy {
namespace {

constexpr int64_t kFewestRowsChecked = 200;
constexpr double kLeastChange = 0.05;
constexpr double kRiskOfFalseChange = 1e-5;

double ShareOf(int64_t part, int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

// The logarithm of how much likelier a sample is under its own share than under `common`.
double LogLikelihoodRatio(int64_t part, int64_t whole, double common) {
  const auto term = [whole](int64_t count, double chance) {
    return count == 0 ? 0 : static_cast<double>(count) * std::log(ShareOf(count, whole) / chance);
  };
  return term(part, common) + term(whole - part, 1 - common);
}

}  // namespace

CoverageCheck::CoverageCheck(const Policy& policy)
    : policy_(policy), of_rule_(policy.rules.size()) {}

void CoverageCheck::Add(const PredictionBatch& batch, const Decisions& decisions) {
  const size_t per_row = policy_.split == Split::kTag ? of_rule_.size() : 1;
  for (size_t row = 0; row < batch.scores.rows; ++row) {
    if (IsHeldBack(policy_, batch, row)) continue;
    for (size_t entry = row * per_row; entry < (row + 1) * per_row; ++entry) {
      if (decisions.rules[entry] < 0) continue;
      Counts& counts = of_rule_[decisions.rules[entry]];
      ++counts.rows;
      counts.accepted += decisions.actions[entry] == Action::kAccept ? 1 : 0;
      counts.rejected += decisions.actions[entry] == Action::kReject ? 1 : 0;
    }
  }
}

// A likelihood-ratio test of two samples, since the certified share is an estimate too. Rows in
// groups of n may tell as little as one row in n.
std::optional<CoverageChange> CoverageCheck::Change() const {
  std::optional<CoverageChange> clearest;
  if (!policy_.plain_sample) return clearest;
  double strongest = std::log(2 * static_cast<double>(of_rule_.size()) / kRiskOfFalseChange);
  for (size_t i = 0; i < of_rule_.size(); ++i) {
    const Rule& rule = policy_.rules[i];
    const Counts& counts = of_rule_[i];
    if (counts.rows < kFewestRowsChecked || !rule.has_counts()) continue;
    const int64_t usual = rule.rows - rule.unusual;
    for (const auto& [action, now, then] :
         {std::tuple(Action::kAccept, counts.accepted, rule.accepted),
          std::tuple(Action::kReject, counts.rejected, rule.rejected)}) {
      CoverageChange change{std::nullopt, action, counts.rows, ShareOf(now, counts.rows),
                            ShareOf(then, usual)};
      if (std::abs(change.share - change.certified_share) <= kLeastChange) continue;
      const double common = ShareOf(now + then, counts.rows + usual);
      const double evidence =
          (LogLikelihoodRatio(now, counts.rows, common) + LogLikelihoodRatio(then, usual, common)) /
          policy_.promise.group_size;
      if (evidence <= strongest) continue;
      strongest = evidence;
      if (policy_.split != Split::kNone) change.slice = rule.name;
      clearest = change;
    }
  }
  return clearest;
}

}  // namespace neural::policy
