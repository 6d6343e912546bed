#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "neural/core/matrix_view.h"

namespace neural::data {

// Where most values of a numeric column lie, judged so that neither a few outliers nor one very
// common value, such as 0 or a code for "unknown", can decide it.
class Distribution {
 public:
  // Looks at an even sample of these rows of one column, and skips missing values.
  Distribution(MatrixView<const float> column, std::span<const size_t> rows, size_t most_rows);

  float median() const { return median_; }

  // Like a standard deviation, of the values about middle(). 0 where too few differ to tell.
  double spread() const { return spread_; }
  float middle() const { return middle_; }

  // All three are of the sample.
  size_t rows() const { return rows_; }
  size_t different_values() const { return values_.size(); }
  size_t rows_beside_commonest() const { return rows_beside_commonest_; }

  // At most bins + 1 distinct values, ascending, with about as many rows between each two.
  std::vector<float> Quantiles(size_t bins) const;

  // How heavy the tail is from the median towards `end`, by its farthest rows up to there (Hill's
  // estimate): if a share p of the rows lie beyond a distance, p / k lie beyond k^weight times it.
  double TailWeight(float end) const;

 private:
  struct Value {
    float value = 0;
    double rows = 0;
  };

  static float MedianOf(std::span<const Value> values, double most_rows_of_one);
  double SpreadAboutMiddle(double most_rows_of_one) const;

  std::vector<Value> values_;  // Distinct and ascending.
  size_t rows_ = 0;
  size_t rows_beside_commonest_ = 0;
  float median_ = 0;
  float middle_ = 0;
  double spread_ = 0;
};

// No value within this many spreads of the middle is an outlier.
inline constexpr double kOutlierSpreads = 30;

// Those of `rows` whose value lies far from the middle, beyond a wide gap with no values in it.
std::vector<size_t> FindOutliers(MatrixView<const float> column, std::span<const size_t> rows,
                                 const Distribution& distribution);

}  // namespace neural::data
