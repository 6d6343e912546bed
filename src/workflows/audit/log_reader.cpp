#include "workflows/audit/log_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/table/column_names.h"
#include "workflows/audit/log_columns.h"
#include "workflows/deciding/policy_input.h"

namespace neural::workflows {
namespace {

struct LogContent {
  bool has_decisions = true;
  bool has_scores = true;  // Otherwise only the confidence that they gave.
};

// A column that the user names for something else is theirs, whatever it is called.
LogContent ContentOfLog(std::span<const std::string> columns, const io::InputOptions& input) {
  const auto has = [&](std::string_view name) {
    const auto is_it = [name](const std::optional<std::string>& one) {
      return one && io::NameKey(*one) == name;
    };
    return std::ranges::any_of(columns, is_it) && !is_it(input.label) && !is_it(input.prediction) &&
           std::ranges::none_of(input.by, is_it) && std::ranges::none_of(input.keep, is_it);
  };
  const bool is_ours = has(kConfidenceColumn) && (has(kDecisionColumn) || has(kAcceptedColumn));
  return {is_ours, !is_ours || has(kAcceptedColumn)};
}

// The policy that decides logged confidences as `policy` decided the scores behind them.
policy::Policy PolicyForConfidences(policy::Policy policy) {
  const bool names_classes = policy.scores.layout != Layout::kCorrectness;
  const bool raw = policy.scores.score_kind == ScoreKind::kRaw;
  policy.scores = {.layout = names_classes ? Layout::kConfidence : Layout::kCorrectness,
                   .score_kind = raw ? ScoreKind::kRaw : ScoreKind::kProbability,
                   .score_columns = {kConfidenceColumn},
                   .renames = policy.scores.renames,
                   // A logged prediction is final: only the labels are still to be renamed.
                   .saved_prediction = names_classes};
  if (names_classes) policy.scores.prediction_column = kPredictionColumn;
  policy.calibration.reset();
  policy.positive.reset();
  return policy;
}

io::InputOptions InputOfLog(const policy::Policy& policy, io::InputOptions input,
                            LogContent content) {
  if (!content.has_scores) {
    // The flags that told `apply` how to read the scores say nothing about its output.
    input.scores.clear();
    input.prediction.reset();
    input.score_kind = ScoreKind::kProbability;
    input.logprobs = false;
    if (input.classes.empty() && !policy.scores.pools_other_classes) {
      input.classes = policy.scores.classes;
    }
  }
  // A label such as "pending" is awaited: left out, it could hide the wrong rows. But a promise
  // that left rows out is not about them.
  std::erase_if(input.ignore_labels, [&](const std::string& label) {
    const bool is_awaited =
        policy.promise.skipped_rows == 0 && std::ranges::count(policy.scores.classes, label) == 0;
    if (is_awaited) input.renames.emplace_back(label, "");
    return is_awaited;
  });
  input.truth = io::Truth::kOptional;
  input.keeps_invalid = content.has_decisions;
  input.keep_if = [content, asked_for = input.keep_if](std::string_view column) {
    const std::string name = io::NameKey(column);
    return name == kSampleColumn || name == kDrawColumn || name == kTimeColumn ||
           (content.has_decisions && (name == kDecisionColumn || name == kAcceptedColumn)) ||
           (asked_for && asked_for(column));
  };
  return InputForPolicy(content.has_scores ? policy : PolicyForConfidences(policy), input);
}

// Holds the decisions that a log records against those of the policy.
class LoggedDecisions {
 public:
  explicit LoggedDecisions(const policy::Policy& policy) : policy_(policy) {}

  void Reconcile(const PredictionBatch& batch, policy::Decisions& decisions) {
    const TextColumn* words = KeptColumn(batch, kDecisionColumn);
    const TextColumn* flags = KeptColumn(batch, kAcceptedColumn);
    if (words == nullptr && flags == nullptr) {
      throw Error(batch.source + ": this part of the log has no decisions, as the others have.",
                  "Give only what apply or predict wrote.");
    }
    for (size_t row = 0; row < batch.rows(); ++row) {
      policy::Action& own = decisions.actions[row];
      const policy::Action logged = LoggedAt(batch, row, own, words, flags);
      // A model with no threshold says so in the column `accepted`, and still has its gate.
      accepts_all_ = accepts_all_ && flags != nullptr &&
                     (logged == policy::Action::kAccept || batch.must_review(row));
      if (logged == own) continue;
      if (IsWithinRounding(batch, decisions, row, logged)) {
        own = logged;
      } else if (!first_difference_) {
        first_difference_ = Difference(batch, decisions, row, logged);
      }
    }
    if (first_difference_ && !accepts_all_) {
      throw Error(
          *first_difference_,
          "Give the policy that made these decisions, and start a new log with each new policy.");
    }
  }

  bool differ() const { return first_difference_.has_value(); }

 private:
  // Earlier releases' `predict` wrote only `accepted`, unless its policy could reject.
  policy::Action LoggedAt(const PredictionBatch& batch, size_t row, policy::Action own,
                          const TextColumn* words, const TextColumn* flags) const {
    if (words != nullptr && (*words)[row] == Name(own)) return own;
    if (words != nullptr && (flags == nullptr || !(*words)[row].empty())) {
      return ActionAt(*words, batch, row);
    }
    if (FlagAt(*flags, batch, row)) return policy::Action::kAccept;
    return own == policy::Action::kAccept ? policy_.fallback() : own;
  }

  // A confidence at a threshold can fall on its other side once it has been through a spreadsheet.
  bool IsWithinRounding(const PredictionBatch& batch, const policy::Decisions& decisions,
                        size_t row, policy::Action logged) const {
    if (decisions.rules[row] < 0 || policy::IsHeldBack(policy_, batch, row)) return false;
    const policy::Rule& rule = policy_.rules[decisions.rules[row]];
    const double confidence = decisions.confidences[row];
    const double slack = 1e-7 * std::max(1.0, std::abs(confidence));
    if (logged == policy_.fallback()) logged = policy::Action::kReview;
    return rule.ActionAt(confidence - slack) == logged ||
           rule.ActionAt(confidence + slack) == logged;
  }

  static std::string Difference(const PredictionBatch& batch, const policy::Decisions& decisions,
                                size_t row, policy::Action logged) {
    if (batch.has_failed(row)) {
      return fmt::format("{}: the log {}s a row whose prediction or confidence is missing.",
                         LoggedRowPlace(batch, row), Name(logged));
    }
    return fmt::format(
        "{}: the log was made under another policy. It {}s a row of confidence {}, "
        "which this policy would {}.",
        LoggedRowPlace(batch, row), Name(logged), decisions.confidences[row],
        Name(decisions.actions[row]));
  }

  const policy::Policy& policy_;
  std::optional<std::string> first_difference_;
  bool accepts_all_ = true;
};

}  // namespace

LogFacts ReadLog(const policy::Policy& policy, const RowReader& read, const io::InputOptions& input,
                 const LogConsumer& consume, ThreadPool& pool) {
  LogContent content;  // As it stands, it keeps the most columns.
  io::InputOptions first = InputOfLog(policy, input, content);
  content.has_decisions = false;  // Arrays have no columns to revise it by.
  first.keeps_invalid = false;
  first.revise = [&](std::span<const std::string> columns) {
    content = ContentOfLog(columns, input);
    return InputOfLog(policy, input, content);
  };

  LogFacts facts;
  LoggedDecisions logged(policy);
  std::optional<policy::Decider> decider;
  read(first, [&](const PredictionBatch& batch) {
    facts.skipped_rows += batch.skipped_rows;
    if (batch.rows() == 0) return;
    const bool kind_is_in_doubt = !decider && input.score_kind == ScoreKind::kProbability;
    if (!decider) decider.emplace(content.has_scores ? policy : PolicyForConfidences(policy));
    CheckRowsFit(decider->policy(), batch, kind_is_in_doubt);
    policy::Decisions decisions = decider->Decide(batch, pool);
    if (content.has_decisions) logged.Reconcile(batch, decisions);
    consume(batch, decisions);
  });
  facts.accepts_every_row = logged.differ();
  return facts;
}

}  // namespace neural::workflows
