#pragma once

#include <cstdint>
#include <limits>

namespace neural::metrics {

// The value of a figure that has none, such as 0/0. Test for it with std::isnan.
inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

// part / whole, or undefined where the whole is nothing.
template <typename Count>
constexpr double Ratio(Count part, Count whole) {
  return whole == 0 ? kUndefined : static_cast<double>(part) / static_cast<double>(whole);
}

// How rows of (score, positive) fall at one threshold. A row is accepted when score >= threshold.
template <typename Count>
struct BasicOutcomes {
  Count true_positives = 0;   // Accepted and positive.
  Count false_positives = 0;  // Accepted and negative.
  Count true_negatives = 0;   // Not accepted and negative.
  Count false_negatives = 0;  // Not accepted and positive.

  Count accepted() const { return true_positives + false_positives; }
  Count positives() const { return true_positives + false_negatives; }
  Count rows() const { return accepted() + true_negatives + false_negatives; }

  double precision() const { return Ratio(true_positives, accepted()); }
  double recall() const { return Ratio(true_positives, positives()); }
  double f1() const { return Ratio(2 * true_positives, accepted() + positives()); }
  double coverage() const { return Ratio(accepted(), rows()); }
  double decision_accuracy() const { return Ratio(true_positives + true_negatives, rows()); }

  bool operator==(const BasicOutcomes&) const = default;
};

using Outcomes = BasicOutcomes<int64_t>;

// Sums of row weights. A row with no weight counts 1, and such sums are exact up to 2^53.
using WeightedOutcomes = BasicOutcomes<double>;

}  // namespace neural::metrics
