#include "workflows/audit/log_decider.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "neural/core/error.h"
#include "workflows/audit/log_columns.h"

namespace neural::workflows {
namespace {

std::string DifferenceFromPolicy(const PredictionBatch& batch, const policy::Decisions& decisions,
                                 size_t row, std::string_view logged) {
  return fmt::format(
      "{}: the log was made under another policy. It {} a row of confidence {}, "
      "which this policy would {}.",
      LoggedRowPlace(batch, row), logged, decisions.confidences[row], Name(decisions.actions[row]));
}

[[noreturn]] void RefuseOtherPolicy(const std::string& cause) {
  throw Error(
      cause,
      "Give the policy that made these decisions, and start a new log with each new policy.");
}

// A confidence at a threshold can fall on its other side once it has been through a spreadsheet.
bool IsWithinRounding(const policy::Policy& policy, const policy::Decisions& decisions, size_t row,
                      policy::Action logged) {
  if (decisions.rules[row] < 0) return false;
  const policy::Rule& rule = policy.rules[decisions.rules[row]];
  const double confidence = decisions.confidences[row];
  const double slack = 1e-7 * std::max(1.0, std::abs(confidence));
  return rule.ActionAt(confidence - slack) == logged || rule.ActionAt(confidence + slack) == logged;
}

}  // namespace

policy::Policy PolicyForApplied(policy::Policy policy) {
  const bool names_classes = policy.scores.layout != Layout::kCorrectness;
  const bool raw = policy.scores.score_kind == ScoreKind::kRaw;
  policy.scores = {.layout = names_classes ? Layout::kConfidence : Layout::kCorrectness,
                   .score_kind = raw ? ScoreKind::kRaw : ScoreKind::kProbability,
                   .score_columns = {std::string(kConfidenceColumn)}};
  if (names_classes) policy.scores.prediction_column = "prediction";
  policy.calibration.reset();
  policy.positive.reset();  // In the class view, that class is every row's prediction.
  return policy;
}

LogDecider::LogDecider(const policy::Policy& policy, LogWriter writer)
    : decider_(writer == LogWriter::kApply ? PolicyForApplied(policy) : policy), writer_(writer) {}

policy::Decisions LogDecider::Decide(const PredictionBatch& batch, ThreadPool& pool) {
  policy::Decisions decisions = decider_.Decide(batch, pool);
  if (writer_ == LogWriter::kModel) return decisions;
  if (const TextColumn* logged = KeptColumn(batch, kDecisionColumn)) {
    AdoptDecisions(*logged, batch, decisions);
  } else if (const TextColumn* accepted = KeptColumn(batch, kAcceptedColumn)) {
    CheckAccepted(*accepted, batch, decisions);
  }
  return decisions;
}

std::optional<std::string> LogDecider::Warning() const {
  if (!first_difference_) return std::nullopt;
  return "The log accepts every row, as a model with no threshold does. The audit is of the rows "
         "that the policy would have accepted.";
}

void LogDecider::CheckAccepted(const TextColumn& logged, const PredictionBatch& batch,
                               const policy::Decisions& decisions) {
  for (size_t row = 0; row < logged.rows(); ++row) {
    const bool accepted = FlagAt(logged, batch, row);
    accepts_all_ = accepts_all_ && accepted;
    const policy::Action action = accepted ? policy::Action::kAccept : policy::Action::kReview;
    if (accepted == (decisions.actions[row] == policy::Action::kAccept) || first_difference_ ||
        IsWithinRounding(decider_.policy(), decisions, row, action)) {
      continue;
    }
    first_difference_ =
        DifferenceFromPolicy(batch, decisions, row, accepted ? "accepts" : "does not accept");
  }
  if (first_difference_ && !accepts_all_) RefuseOtherPolicy(*first_difference_);
}

void LogDecider::AdoptDecisions(const TextColumn& logged, const PredictionBatch& batch,
                                policy::Decisions& decisions) const {
  for (size_t row = 0; row < logged.rows(); ++row) {
    if (logged[row] == Name(decisions.actions[row])) continue;
    const policy::Action action = ActionAt(logged, batch, row);
    if (action != decisions.actions[row] &&
        !IsWithinRounding(decider_.policy(), decisions, row, action)) {
      RefuseOtherPolicy(
          DifferenceFromPolicy(batch, decisions, row, fmt::format("{}s", Name(action))));
    }
    decisions.actions[row] = action;
  }
}

}  // namespace neural::workflows
