#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/predictions.h"

// A policy is a decision rule with its promise, kept apart from any model. docs/policies.md
// describes its file, and neural/policy/decide.h applies it.
namespace neural::policy {

enum class Action : uint8_t {
  kReview,  // A person decides.
  kAccept,
  kReject,
  kDefer,  // A dearer model answers.
};

// "review", "accept", "reject" or "defer".
std::string_view Name(Action action);

// Probabilities become softmax(logits / temperature + bias). Log probabilities stand in for logits.
struct Calibration {
  double temperature = 1;
  std::vector<double> bias;  // One for each of Scores::classes.

  bool operator==(const Calibration&) const = default;
};

// The stretch of time that some rows cover.
struct Period {
  std::string column;
  std::string first;  // In ISO 8601.
  std::string last;

  bool operator==(const Period&) const = default;
};

// What the thresholds were chosen for. Each target holds for every rule that has its threshold.
struct Promise {
  // "precision", "recall", "npv", "triage", "coverage", "best_f1" or "cost"; with Policy::defers,
  // "agreement" or "accuracy". Empty for a threshold that was simply given.
  std::string goal;
  std::optional<double> precision;  // The share of the accepted rows that are positive.
  std::optional<double> npv;        // The share of the rejected rows that are negative.
  std::optional<double> recall;     // The share of positives accepted; in a triage, not rejected.
  std::optional<double> coverage;   // The share of rows accepted.
  std::optional<double> level;      // The confidence. Unset where nothing is guaranteed.
  bool each = false;                // The level is that of each rule alone, not of all together.
  // Rows that share a value of this column counted as at most `group_cap` rows.
  std::optional<std::string> group;
  int64_t group_cap = 1;
  // With Policy::defers: the share of all answers that are right, or agree with the dear model's.
  std::optional<double> accuracy;

  // The promise holds for all rows, and also for one row of each value of each of these columns.
  // Empty where only `group`, if any, was counted.
  std::vector<std::string> keys;
  bool distinct_scores = false;  // And for one row of each score: the rows looked copied.
  double group_size = 1;         // How many rows shared a row's group, on average over the rows.
  int64_t skipped_rows = 0;      // Were left out, so nothing is promised of rows like them.
  std::optional<Period> period;  // Of the rows that it was chosen on.

  bool operator==(const Promise&) const = default;
};

// The thresholds of some rows. A row that meets none of them goes to review.
struct Rule {
  std::string name;                    // The class, slice or tag; empty with Split::kNone.
  std::optional<double> accept_from;   // Accept when confidence >= this.
  std::optional<double> reject_up_to;  // Otherwise reject when confidence <= this,
  std::optional<double> reject_below;  // or when confidence < this.

  // How the rows that it was chosen on fell. With weights, these are sums of them, rounded down.
  int64_t rows = 0;
  int64_t accepted = 0;
  int64_t wrongly_accepted = 0;
  int64_t rejected = 0;
  int64_t wrongly_rejected = 0;
  int64_t unusual = 0;  // Of `rows`, those that the gate held back.

  // False for a threshold that was given, or stored without its counts.
  bool has_counts() const { return accepted + rejected > 0; }
  bool can_reject() const { return reject_up_to || reject_below; }
  Action ActionAt(double confidence) const {
    if (accept_from && confidence >= *accept_from) return Action::kAccept;
    const bool low = (reject_up_to && confidence <= *reject_up_to) ||
                     (reject_below && confidence < *reject_below);
    return low ? Action::kReject : Action::kReview;
  }

  bool operator==(const Rule&) const = default;
};

// Which rule a row meets. A row that has none goes to review.
enum class Split {
  kNone,    // There is one rule.
  kClass,   // That of its predicted class.
  kColumn,  // That of its slice: its value in the column `Policy::by`.
  kTag,     // Every rule, each with its own tag's score: the rules are Scores::classes, in order.
};

// Where a policy came from. None of it changes a decision.
struct Provenance {
  std::string made_at;             // As 2024-03-01T09:30:00Z, or empty.
  std::vector<std::string> files;  // That held the rows.
  std::string model;               // The model's fingerprint, or empty where it is not known.

  bool operator==(const Provenance&) const = default;
};

struct Policy {
  // The model's output that it was made for. Its layout is any but kNoScores, and its classes are
  // those that have a score: one a column, or the pair that one score stands for.
  PredictionSchema scores;
  std::optional<Calibration> calibration;
  // The view. Unset: a row's confidence is the score of its answer. Set: that of this class.
  std::optional<std::string> positive;
  Split split = Split::kNone;
  std::string by;
  std::vector<Rule> rules;
  Promise promise;
  // The rules' counts are of a plain sample of rows: not weighted, and not thinned by group.
  bool plain_sample = true;
  // Unusual rows were held back when it was certified. So it needs to know which rows are unusual,
  // and decides none of them.
  bool gated = false;
  // A row that is not accepted goes to a dearer model, and not to a person.
  bool defers = false;
  Provenance provenance;

  bool can_reject() const;
  // What becomes of a row that is neither accepted nor rejected.
  Action fallback() const { return defers ? Action::kDefer : Action::kReview; }
  // The confidence from which rows are accepted, where that is one number for all rows.
  std::optional<double> threshold() const;

  // Throws Error where the parts contradict each other.
  void Check() const;

  bool operator==(const Policy&) const = default;
};

// The policy file: JSON, with a version. Reading throws Error for a damaged, foreign or newer one.
std::string SerializePolicy(const Policy& policy);
Policy DeserializePolicy(std::string_view text);
void SavePolicy(const Policy& policy, const std::string& path);
Policy LoadPolicy(const std::string& path);

}  // namespace neural::policy
