#pragma once

#include <cstdint>
#include <memory>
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
  // Rows under the threshold are answered by a dearer model. Of all answers, at least `value`
  kAccuracy,   // are right,
  kAgreement,  // or are the same as the dear model's.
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

  // The rows were drawn one by one. Otherwise rows that share an owner, or that look like copies,
  // must pass both as rows and as groups. Set it for how the rows were sampled, not for its result.
  bool independent = false;

  // Where rows are deferred: what an answer of the cheap model costs, and one of the dear model.
  std::vector<double> prices;

  bool defers() const { return goal == Goal::kAccuracy || goal == Goal::kAgreement; }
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
    kTooManyUnusual,     // The rows that no threshold may accept are too many for the target.
    kDearModelErrs,      // Even if it answered every row, the target would not be certified.
  };
  struct Point {
    double threshold = kUndefined;
    WeightedOutcomes outcomes;
  };

  Cause cause = Cause::kTooFewRows;
  std::optional<Point> closest;         // Never certified.
  std::optional<int64_t> minimum_rows;  // For a recall, rows that are positive.

  // Set where it is one row of each group that falls short: an index into SampleFigures::keys. All
  // counts here are then of those rows.
  std::optional<size_t> key;
  double rows = 0;  // That there are, counted as `minimum_rows` is.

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
  double positives = 0;       // Wrongly rejected.
  double limit = kUndefined;  // As ThresholdChoice::limit.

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
  double limit = kUndefined;
  double unusual = 0;

  bool met() const { return !shortfall.has_value(); }
};

// One way in which rows are related. A threshold must also pass on one row of each of its groups.
struct RowKey {
  enum class Kind {
    kColumn,      // Rows share a value of `column`, such as a customer.
    kId,          // The column that names the rows names some of them twice.
    kDuplicates,  // Training found the rows' inputs to be duplicates, or nearly.
    kScore,       // Rows share their scores and their outcomes, as copies do.
  };

  Kind kind = Kind::kColumn;
  std::string column;
  int64_t groups = 0;
  int64_t rows_used = 0;
  double group_size = 1;  // The mean, over the rows, of the size of their group.
};

// Where rows are deferred, the wrong answers among all rows.
struct Deferral {
  int64_t errors = 0;          // At the threshold.
  int64_t dear_errors = 0;     // If the dear model answered every row.
  int64_t allowed_errors = 0;  // The most that are certified; -1 if even none would not be.
};

// How the rows that were given became those that were used.
struct SampleFigures {
  int64_t rows = 0;
  int64_t calibration_rows = 0;
  int64_t rows_used = 0;     // The fewest that a threshold had to pass on.
  int64_t skipped_rows = 0;  // Not among `rows`.
  int64_t seen_rows = 0;     // Of those, the ones that are related to rows of training.
  int64_t unusual_rows = 0;  // No threshold decides these,
  int64_t failed_rows = 0;   // nor these, which have no answer.
  std::vector<RowKey> keys;
};

struct Evidence;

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

  // What the policy compares scores with. It lies a little under `threshold` and takes the same
  // rows, so that a runtime whose last bits differ drops no row that ties with the threshold.
  double limit = kUndefined;
  // The rows that no threshold may decide. `outcomes` counts them as not accepted.
  double unusual = 0;
  std::optional<Deferral> deferral;

  SampleFigures sample;
  // With slices, groups, calibration or a triage: the coverage that one plain threshold on all
  // rows would have, or 0 if there is none.
  std::optional<double> single_coverage;
  std::optional<policy::Policy> policy;  // Always there. Unless met(), it is not to be shipped.

  // Opaque: the ranked rows, for another target. A choice on a bare curve keeps none.
  std::shared_ptr<const Evidence> evidence;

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

// The same from the rows themselves. Only these can show who owns each row, and which are unusual.
ThresholdChoice ChooseThreshold(const PredictionBatch& predictions,
                                const EvaluationOptions& options, const ThresholdTarget& target,
                                ThreadPool& pool);

// Another target on the rows of an earlier choice, to show what it would cost. Picking the best of
// several voids the guarantee. Throws Error if `earlier` keeps no rows.
ThresholdChoice ChooseThreshold(const ThresholdChoice& earlier, const ThresholdTarget& target,
                                ThreadPool& pool);

}  // namespace neural::metrics
