#include "workflows/labelling/pool_ladders.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/hash.h"
#include "core/score_type.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/labelling/asking_order.h"

namespace neural::workflows {
namespace {

using metrics::Known;
using metrics::Ladder;

constexpr uint32_t kNowhere = UINT32_MAX;

}  // namespace

PoolLadders::PoolLadders(const LabelPool& pool, const LabellingJob& job)
    : pool_(&pool),
      per_class_(job.per_class),
      precision_(*job.precision),
      level_(job.level),
      parts_(per_class_ ? pool.classes.size() : 1),
      places_(pool.rows(), kNowhere),
      known_(pool.rows(), Known::kOpen) {
  const std::vector<uint32_t> order = RowsInRandomOrder(pool);
  for (const uint32_t row : order) {
    places_[row] = PartOf(row).rows.size();
    PartOf(row).rows.push_back(row);
  }
  const auto is_large = [](const Part& part) { return part.rows.size() >= Ladder::kFewestRows; };
  const auto large_parts = std::ranges::count_if(parts_, is_large);
  if (large_parts == 0) {
    throw Error(fmt::format("The pool has {} {}, and choosing among them takes at least {}{}.",
                            WithCommas(order.size()), pool.groups.empty() ? "rows" : "groups",
                            Ladder::kFewestRows, per_class_ ? " of one predicted class" : ""),
                "Give more rows, or label all of them and use neural threshold.");
  }
  const Ladder::Target target = {precision_, (1 - level_) / large_parts,
                                 pool.policy.scores.score_kind == ScoreKind::kRaw,
                                 pool.compared_type};
  for (Part& part : parts_) {
    if (!is_large(part)) continue;
    std::vector<double> scores;
    scores.reserve(part.rows.size());
    for (const uint32_t row : part.rows) scores.push_back(pool.scores[row]);
    part.ladder.emplace(scores, target);
  }
}

void PoolLadders::Set(uint32_t row, Known known) {
  const Known before = std::exchange(known_[row], known);
  if (places_[row] == kNowhere || !PartOf(row).ladder) return;
  PartOf(row).ladder->Set(places_[row], known);
  PartOf(row).answered +=
      static_cast<int>(known != Known::kOpen) - static_cast<int>(before != Known::kOpen);
}

void PoolLadders::ForgetAll() {
  std::ranges::fill(known_, Known::kOpen);
  for (Part& part : parts_) {
    part.answered = 0;
    if (part.ladder) part.ladder->ForgetAll();
  }
}

std::vector<uint32_t> PoolLadders::Next(size_t count, std::span<const uint32_t> pending) {
  struct Turn {
    Part* part;
    std::vector<size_t> pending;
    size_t share = 0;  // Of this round's rows.
  };
  std::vector<Turn> turns;
  for (Part& part : parts_) {
    if (!part.ladder) continue;
    Turn& turn = turns.emplace_back(Turn{&part});
    for (const uint32_t row : pending) {
      if (places_[row] != kNowhere && &PartOf(row) == &part) turn.pending.push_back(places_[row]);
    }
  }
  std::vector<uint32_t> rows;
  count = std::min(count, pool_->rows());
  while (rows.size() < count && !turns.empty()) {
    // The turns are drawn, since a labeller would soon see through a fixed order of classes.
    size_t turn_number = 0;
    for (const Turn& turn : turns) turn_number += turn.part->answered + turn.pending.size();
    for (size_t i = rows.size(); i < count; ++i) {
      ++turns[HashPair(turn_number++, turns.size()) % turns.size()].share;
    }
    for (Turn& turn : turns) {
      if (turn.share == 0) continue;
      for (const size_t place : turn.part->ladder->Next(turn.share, turn.pending)) {
        rows.push_back(turn.part->rows[place]);
        turn.pending.push_back(place);
        --turn.share;
      }
    }
    std::erase_if(turns, [](const Turn& turn) { return turn.share > 0; });
  }
  // A sheet that came class by class, or rung by rung, would give the model's answers away.
  std::ranges::sort(rows, {}, [this](uint32_t row) { return pool_->index.HashOf(row); });
  return rows;
}

std::vector<policy::Rule> PoolLadders::Rules() {
  std::vector<policy::Rule> rules(parts_.size());
  std::vector<std::optional<double>> limits(parts_.size());
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (per_class_) rules[i].name = pool_->classes[i];
    const auto rung = parts_[i].ladder ? parts_[i].ladder->Certified() : std::nullopt;
    if (!rung) continue;
    rules[i].accept_from = rung->limit;
    limits[i] = RoundTo(pool_->compared_type, rung->limit);
  }
  for (size_t row = 0; row < pool_->rows(); ++row) {
    const int32_t answer = pool_->answers[row];
    const size_t i = per_class_ ? std::max(answer, 0) : 0;
    if (answer < 0 && per_class_) continue;
    ++rules[i].rows;
    if (answer < 0) {
      rules[i].unusual += static_cast<int>(pool_->policy.gated);
    } else if (limits[i] && pool_->scores[row] >= *limits[i]) {
      ++rules[i].accepted;
      rules[i].wrongly_accepted += static_cast<int>(known_[row] == Known::kWrong);
    }
  }
  return rules;
}

double PoolLadders::Coverage() {
  double accepted = 0;
  if (!pool_->groups.empty()) {
    for (const policy::Rule& rule : Rules()) accepted += rule.accepted;
    return accepted / pool_->rows();
  }
  for (Part& part : parts_) {
    if (part.ladder) accepted += part.ladder->Certified().value_or(metrics::Rung()).rows;
  }
  return accepted / pool_->rows();
}

void PoolLadders::Describe(LabellingStatus& status) {
  status.precision = precision_;
  status.level = level_;
  status.coverage = Coverage();
  if (status.coverage == 0) return;
  policy::Policy& policy = status.policy.emplace(pool_->policy);
  policy.rules = Rules();
  std::erase_if(policy.rules, [](const policy::Rule& rule) { return rule.rows == 0; });
  policy.promise.goal = "precision";
  policy.promise.precision = precision_;
  policy.promise.level = level_;
  if (per_class_) policy.split = policy::Split::kClass;
  if (!per_class_) status.threshold = parts_.front().ladder->Certified()->score;
}

}  // namespace neural::workflows
