#include "neural/policy/decide.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include "core/score_type.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "policy/matched_batch.h"
#include "policy/name_matcher.h"
#include "policy/row_scorer.h"

namespace neural::policy {
namespace {

constexpr Candidate kNoAnswer = {-1, std::numeric_limits<double>::quiet_NaN()};

void CheckSlicesGiven(const Policy& policy, const PredictionBatch& batch) {
  if (batch.slices.size() != batch.scores.rows) {
    throw Error(
        fmt::format("The policy has a threshold for each {}, and these rows have no slices.",
                    policy.by.empty() ? "slice" : "value of " + Quoted(policy.by)),
        "Give each row's slice with --by.", "by");
  }
  const size_t names = batch.schema->slice_names.size();
  if (std::ranges::any_of(batch.slices, [names](size_t slice) { return slice >= names; })) {
    throw Error("A row's slice is not among the batch's slice names.");
  }
}

}  // namespace

struct Decider::State {
  explicit State(Policy given) : policy(std::move(given)), rule_names(policy.rules) {
    policy.Check();
  }

  std::vector<int32_t> RulesOf(std::span<const std::string> names) const {
    std::vector<int32_t> rules;
    rules.reserve(names.size());
    for (const std::string& name : names) rules.push_back(rule_names.Find(name));
    return rules;
  }

  // The thresholds alone, as they meet confidences of `type`.
  std::vector<Rule> RulesFor(ScoreType type) const {
    const auto rounded = [type](std::optional<double> threshold) {
      return threshold ? std::optional(RoundTo(type, *threshold)) : std::nullopt;
    };
    std::vector<Rule> rules;
    rules.reserve(policy.rules.size());
    for (const Rule& rule : policy.rules) {
      rules.push_back(
          {"", rounded(rule.accept_from), rounded(rule.reject_up_to), rounded(rule.reject_below)});
    }
    return rules;
  }

  Policy policy;
  NameMatcher rule_names;
};

Decider::Decider(Policy policy) : state_(std::make_shared<const State>(std::move(policy))) {}

const Policy& Decider::policy() const { return state_->policy; }

Decisions Decider::Decide(const PredictionBatch& batch, ThreadPool& pool, size_t shortlist) const {
  const Policy& policy = state_->policy;
  const MatchedBatch matched(policy.scores, batch);
  CheckShortlist(policy, shortlist);
  if (policy.split == Split::kColumn) CheckSlicesGiven(policy, batch);
  CheckGateGiven(policy, batch);

  const size_t rows = batch.scores.rows;
  const size_t columns = batch.scores.columns;
  const size_t entries = policy.split == Split::kTag ? rows * columns : rows;
  Decisions out{policy.scores.classes.empty() ? batch.schema->classes : policy.scores.classes};
  out.predictions.resize(entries);
  out.confidences.resize(entries);
  out.actions.resize(entries);
  out.rules.resize(entries);
  out.runners_up.resize(rows * (shortlist - 1), kNoAnswer);
  const std::vector<Rule> rules = state_->RulesFor(ComparedType(policy, batch.scores.type));
  const std::vector<int32_t> rule_of_key =
      state_->RulesOf(policy.split == Split::kColumn ? batch.schema->slice_names : out.classes);
  const auto record = [&](size_t row, size_t entry, Candidate answer) {
    const int32_t key = policy.split == Split::kColumn ? batch.slices[row] : answer.prediction;
    const int32_t rule = policy.split == Split::kNone ? 0 : (key < 0 ? -1 : rule_of_key[key]);
    const bool decides = rule >= 0 && !IsHeldBack(policy, batch, row);
    const Action action = decides ? rules[rule].ActionAt(answer.confidence) : Action::kReview;
    out.predictions[entry] = answer.prediction;
    out.confidences[entry] = batch.has_failed(row) ? kNoAnswer.confidence : answer.confidence;
    out.rules[entry] = rule;
    out.actions[entry] = action == Action::kReview ? policy.fallback() : action;
  };

  const size_t step = std::max<size_t>(64, 8192 / columns);
  pool.ParallelFor((rows + step - 1) / step, [&](size_t task) {
    const size_t begin = task * step;
    const size_t end = std::min(rows, begin + step);
    std::vector<double> copy;
    const std::span<const double> scores = matched.Rows(begin, end, copy);
    RowScorer scorer(policy, batch.scores.type);
    if (policy.split == Split::kTag) {
      for (size_t i = 0; i < scores.size(); ++i) {
        record(begin + i / columns, begin * columns + i,
               {static_cast<int32_t>(i % columns), scorer.OwnScore(scores[i])});
      }
      return;
    }
    for (size_t row = begin; row < end; ++row) {
      if (batch.has_failed(row)) {
        record(row, row, kNoAnswer);
        continue;
      }
      record(row, row,
             scorer.Answer(scores.subspan((row - begin) * columns, columns),
                           matched.SavedPrediction(row)));
      if (policy.positive && out.actions[row] == Action::kReject) {
        out.predictions[row] = scorer.BestOther(out.predictions[row]);
      }
      if (shortlist == 1) continue;
      scorer.RunnersUp(out.predictions[row],
                       std::span(out.runners_up).subspan(row * (shortlist - 1), shortlist - 1));
    }
  });
  return out;
}

}  // namespace neural::policy
