#include "policy/audit_sample.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <unordered_map>
#include <utility>

#include "core/group_name.h"
#include "core/hash.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::policy {
namespace {

constexpr const char* kGiveAShare =
    "Give --audit a share, such as 0.02, or one for each side, as in accept=0.3,reject=0.03.";

uint64_t FreshSeed() {
  std::random_device source;
  return std::uniform_int_distribution<uint64_t>()(source);
}

void KeepMarksOfDrawnRows(const TextColumn& groups, AuditMarks& marks) {
  std::unordered_map<uint64_t, size_t> drawn;
  for (size_t row = 0; row < groups.rows(); ++row) {
    const std::optional<uint64_t> key = GroupKey(groups[row]);
    if (!key) continue;
    size_t& least = drawn.try_emplace(*key, row).first->second;
    if (least == row) continue;
    marks.marked[marks.draws[row] < marks.draws[least] ? std::exchange(least, row) : row] = 0;
  }
}

}  // namespace

AuditShares ParseAuditShares(const std::string& text) {
  if (const auto both = WholeTextAsNumber(Trimmed(text))) return {*both, *both};
  AuditShares shares;
  for (size_t begin = 0, end = 0; end < text.size() || begin == 0; begin = end + 1) {
    end = std::min(text.find(',', begin), text.size());
    const std::string_view part = std::string_view(text).substr(begin, end - begin);
    const size_t sign = part.find('=');
    const std::string_view side = Trimmed(part.substr(0, sign));
    const auto share = WholeTextAsNumber(Trimmed(part.substr(sign + 1)));
    if (!share || (side != Name(Action::kAccept) && side != Name(Action::kReject))) {
      throw Error(fmt::format("{} is no share of the rows to check.", Quoted(text)), kGiveAShare,
                  "audit");
    }
    (side == Name(Action::kAccept) ? shares.accept : shares.reject) = *share;
  }
  return shares;
}

void CheckAuditShares(const Policy& policy, AuditShares shares) {
  if (policy.split == Split::kTag) {
    throw Error("A policy for tags cannot be audited, so no rows are marked.", "Leave out --audit.",
                "audit");
  }
  for (const double share : {shares.accept, shares.reject}) {
    if (share >= 0 && share <= 1) continue;
    throw Error(fmt::format("The share of rows to check is {}, not between 0 and 1.", share),
                kGiveAShare, "audit");
  }
}

std::optional<std::string> GroupColumnOf(const Policy& policy,
                                         const std::optional<std::string>& newly_named) {
  if (!newly_named) return policy.promise.group;
  if (policy.promise.group) return newly_named;
  throw Error("The policy was not certified on groups of rows, so its audit has none.",
              "Leave out --group, or certify the policy with it.", "group");
}

std::optional<uint64_t> GroupKey(std::string_view cell) {
  std::string scratch;
  const std::string_view name = GroupName(cell, scratch);
  return name.empty() ? std::nullopt : std::optional(HashBytes(name));
}

AuditSample::AuditSample(const Policy& policy, AuditShares shares, std::optional<uint64_t> seed)
    : shares_(shares), id_seed_(seed.value_or(0)), place_seed_(seed ? *seed : FreshSeed()) {
  CheckAuditShares(policy, shares);
}

// A policy that defers makes its promise about all rows, so it marks them all alike.
double AuditSample::ShareOf(Action action) const {
  if (action == Action::kReview) return 0;
  return action == Action::kReject ? shares_.reject : shares_.accept;
}

AuditMarks AuditSample::Mark(std::span<const Action> actions, const TextColumn* ids,
                             const TextColumn* groups) {
  AuditMarks marks{std::vector<uint8_t>(actions.size())};
  for (size_t row = 0; row < actions.size(); ++row, ++rows_) {
    const std::string_view id = ids != nullptr && ids != groups ? (*ids)[row] : "";
    Random random = id.empty() ? Random(place_seed_, rows_) : Random(id_seed_, HashBytes(id));
    marks.marked[row] = random.Uniform() < ShareOf(actions[row]) ? 1 : 0;
    if (groups != nullptr) marks.draws.push_back(std::floor(random.Uniform() * kMostDraw));
  }
  if (groups != nullptr) KeepMarksOfDrawnRows(*groups, marks);
  return marks;
}

}  // namespace neural::policy
