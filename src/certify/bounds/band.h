#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "neural/metrics/curve.h"

// The two finite-sample guarantees; docs/methods.md shows why they hold. Throughout,
// `risk` is 1 - level, an error is an accepted negative row, and curves count rows rather than
// weights.

namespace neural::metrics {

// How many errors the k highest-scored of `rows` rows may hold, for every k at once. It is drawn so
// that rows which err at the rate 1 - precision ever come within it with a chance of at most
// `risk`.
class ErrorBand {
 public:
  // Above this many rows the exact band costs more than it gains, and a union bound takes over.
  static constexpr int64_t kMostExactRows = 1'000'000;

  // Works out the band up to `most_accepted` rows only.
  ErrorBand(int64_t rows, double precision, double risk, int64_t most_accepted);

  // -1 when so few rows prove nothing, even with no error.
  int64_t Tolerated(int64_t accepted) const;

  // The part of `risk` that the exact band has used by `most_accepted`.
  double spent() const { return spent_; }

 private:
  void Draw(double risk, int64_t most_accepted);

  int64_t rows_;
  double error_rate_;
  double union_tail_;
  std::vector<int64_t> steps_;  // steps_[e] is the fewest accepted rows that may hold e errors.
  double spent_ = 0;
};

inline int64_t AcceptedAt(const Curve& curve, size_t point) {
  return static_cast<int64_t>(curve.true_positives[point] + curve.false_positives[point]);
}
inline int64_t ErrorsAt(const Curve& curve, size_t point) {
  return static_cast<int64_t>(curve.false_positives[point]);
}
inline int64_t RowsOf(const Curve& curve) {
  return static_cast<int64_t>(curve.positives() + curve.negatives());
}

// The last point that would pass a binomial test, had it been the only one tried. That proves
// nothing, but it is quick, and no later point can be certified.
std::optional<size_t> LastPlausiblePoint(const Curve& curve, double precision, double risk);

// The last point within the band.
std::optional<size_t> CertifyPrecision(const Curve& curve, double precision, double risk);

// Every point within the band, in order.
std::vector<size_t> CertifiedPoints(const Curve& curve, double precision, double risk);

// The fewest flawless rows that a share of `target` would give with a chance of at most `risk`.
int64_t MinimumRows(double target, double risk);

// The first point that keeps enough positives. Beside those of the curve there are `found` more
// that count as kept at any threshold, and `lost` more that never do.
std::optional<size_t> CertifyRecall(const Curve& curve, double recall, double risk,
                                    double found = 0, double lost = 0);

}  // namespace neural::metrics
