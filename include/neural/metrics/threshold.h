#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "neural/metrics/evaluator.h"
#include "neural/policy/policy.h"

namespace neural::metrics {

enum class Goal {
  kPrecision,  // The lowest threshold whose precision is at least `value`.
  kRecall,     // The highest threshold whose recall is at least `value`.
  kBestF1,     // Of equally good thresholds, this and the next take the highest.
  kCost,
  kNpv,       // Reject the most low scores of which at least `value` are negative.
  kCoverage,  // The highest threshold that accepts at least `value` of the rows. No guarantee.
};

// The low side of a triage.
struct RejectTarget {
  // kNpv, or kRecall: at least `value` of the positive rows escape rejection.
  Goal goal = Goal::kNpv;
  double value = 0.99;
};

struct ThresholdTarget {
  Goal goal = Goal::kPrecision;
  double value = 0.99;  // The precision or recall: between 0 and 1, or 1 itself if empirical.

  // The share of samples in which the guarantee holds: between 0.5 and 1. A higher level asks for
  // more evidence, and so accepts fewer rows at the same precision.
  double level = 0.95;

  // Read a precision or recall off the curve, with no guarantee. On new rows such a threshold
  // misses its target about half the time.
  bool empirical = false;

  // For kCost: what it costs to accept a negative row, and not to accept a positive one.
  double false_positive_cost = 1;
  double false_negative_cost = 1;

  // Where nothing is certified, work out what would be. That can take several times as long.
  bool advise = true;

  // With kPrecision, a triage: low scores are rejected too, and both promises hold together.
  std::optional<RejectTarget> reject;

  bool has_value() const { return goal != Goal::kBestF1 && goal != Goal::kCost; }
  bool asks_for_guarantee() const { return has_value() && goal != Goal::kCoverage && !empirical; }

  // Whether a score equal to the reject threshold is rejected.
  bool rejects_by_npv() const { return (reject ? reject->goal : goal) == Goal::kNpv; }
  bool needs_class_view() const { return reject || goal == Goal::kNpv; }

  double CostOf(const WeightedOutcomes& outcomes) const {
    return outcomes.false_positives * false_positive_cost +
           outcomes.false_negatives * false_negative_cost;
  }

  // Throws Error for a field out of range.
  void Check() const;
};

// Why no threshold meets a target, and what would.
struct Shortfall {
  enum class Cause {
    kTooFewRows,         // Even flawless rows could not certify it: see `minimum_rows`.
    kNeverReached,       // No threshold has the precision on these rows; `closest` has the best.
    kShortOfEvidence,    // Some have, but might by luck; `closest` has the strongest case.
    kNoPositives,        // Recall and F1 are undefined.
    kNothingIsCheaper,   // Accepting no row costs less than any threshold, such as `closest`.
    kOtherSideSuffices,  // The other side of the triage decides the most rows by itself.
  };
  struct Point {
    double threshold = kUndefined;
    WeightedOutcomes outcomes;
  };

  Cause cause = Cause::kTooFewRows;
  std::optional<Point> closest;         // Never certified.
  std::optional<int64_t> minimum_rows;  // For a recall, rows that are positive.

  // The rest is advice, as is `closest` with kShortOfEvidence.
  // The false positives that would be certified among as many rows as `closest` accepts; -1 when
  // they are too few even with none.
  std::optional<int64_t> tolerated_errors;
  // The highest round target that these rows do certify at the same level.
  std::optional<double> certifiable_target;
  // Roughly how many rows like these the target would take.
  std::optional<int64_t> rows_needed;
};

// The accepted rows that were answered with one class.
struct AcceptedClass {
  std::string name;
  double true_positives = 0;
  double false_positives = 0;

  double precision() const { return Ratio(true_positives, true_positives + false_positives); }
};

// The rows that are turned down unseen.
struct Rejection {
  double threshold = kUndefined;  // Scores under it, and with an NPV those equal to it.
  double negatives = 0;
  double positives = 0;  // Wrongly rejected.

  double rows() const { return negatives + positives; }
  double npv() const { return Ratio(negatives, rows()); }
};

// What was chosen for one class, slice or tag. The fields are those of ThresholdChoice.
struct SliceChoice {
  std::string name;
  double level = kUndefined;  // Of this slice's own promise; undefined where it has none.
  double threshold = kUndefined;
  WeightedOutcomes outcomes;
  Rejection rejection;
  std::optional<Shortfall> shortfall;

  bool met() const { return !shortfall.has_value(); }
};

// How the rows that were given became those that were used.
struct SampleFigures {
  int64_t rows = 0;
  int64_t calibration_rows = 0;
  int64_t rows_used = 0;
  std::optional<int64_t> groups;
  int64_t groups_over_cap = 0;  // Counted only where the groups differ in size.
};

struct ThresholdChoice {
  ThresholdTarget target;
  double threshold = kUndefined;  // The score of the last accepted row; undefined unless met().
  WeightedOutcomes outcomes;      // At the threshold. Unless met(), those of accepting nothing.
  std::optional<Shortfall> shortfall;

  // As in Evaluation. A bare curve leaves `view` unset.
  std::optional<View> view;
  std::optional<std::string> positive;
  bool weighted_rows = false;
  bool bounded = false;

  // Only from predictions in View::kTop1: each class with an accepted row, the least precise first.
  std::vector<AcceptedClass> by_predicted_class;

  // In a triage that is not met, one side may still have its threshold. `shortfall` is then that of
  // the other, and where neither has, that of the accepting side.
  Rejection rejection;
  std::optional<Shortfall> reject_shortfall;

  // With slices there is no `threshold`, the counts are sums, and one slice that is met suffices.
  std::vector<SliceChoice> slices;

  // The rest comes only from predictions: see neural/metrics/certifier.h.
  std::optional<SampleFigures> sample;
  // With slices, groups, calibration or a triage: the coverage that one plain threshold on all
  // rows would have, or 0 if there is none.
  std::optional<double> single_coverage;
  std::optional<policy::Policy> policy;  // Also unless met(), when it is not to be shipped.

  bool met() const { return !shortfall.has_value(); }
  bool guaranteed() const { return met() && target.asks_for_guarantee(); }
};

// Chooses the threshold for a target. A target that cannot be met is a normal answer; one that is
// out of range, or a curve with no rows, is an Error.
//
// The guarantee: if the rows are independent draws that played no part in making the model, and the
// target was fixed beforehand, the chance of being given a threshold whose true precision (or
// recall) is below the target is at most 1 - level. The curve must count rows, not weights.
//
// To certify a precision takes up to two seconds near a million rows, and far less on either side.
ThresholdChoice ChooseThreshold(const Curve& curve, const ThresholdTarget& target);

// The same on the evaluation's view, with thresholds in the fewest digits that accept the same
// rows. Throws Error without scores, and for a guarantee on weighted rows. A bounded evaluation
// offers only the thresholds that end a bin: counts stay exact and the guarantee holds, but a
// slightly better threshold may lie inside a bin.
ThresholdChoice ChooseThreshold(const Evaluation& evaluation, const ThresholdTarget& target);

// The same from the rows themselves, which also give `by_predicted_class` and `policy`.
ThresholdChoice ChooseThreshold(const PredictionBatch& predictions,
                                const EvaluationOptions& options, const ThresholdTarget& target,
                                ThreadPool& pool);

}  // namespace neural::metrics
