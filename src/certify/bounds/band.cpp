#include "certify/bounds/band.h"

#include <algorithm>
#include <cmath>

#include "measure/base/binomial.h"

namespace neural::metrics {
namespace {

// The last of the points before `end` with no more errors than tolerated(accepted rows), which
// must never fall as rows are added.
template <typename Tolerated>
std::optional<size_t> LastPointWithin(const Curve& curve, size_t end, const Tolerated& tolerated) {
  const auto errors = curve.false_positives.begin();
  while (end > 0) {
    const size_t point = end - 1;
    const int64_t limit = tolerated(AcceptedAt(curve, point));
    if (ErrorsAt(curve, point) <= limit) return point;
    // No earlier point has a higher limit, so all that exceed this one can be skipped.
    end = std::upper_bound(errors, errors + point, static_cast<double>(limit)) - errors;
  }
  return std::nullopt;
}

}  // namespace

ErrorBand::ErrorBand(int64_t rows, double precision, double risk, int64_t most_accepted)
    : rows_(rows),
      error_rate_(1 - precision),
      union_tail_(risk / (std::floor(error_rate_ * static_cast<double>(rows)) + 1)) {
  if (rows <= kMostExactRows) Draw(risk, most_accepted);
}

int64_t ErrorBand::Tolerated(int64_t accepted) const {
  if (rows_ > kMostExactRows) return MostSuccessesInTail(accepted, error_rate_, union_tail_);
  return std::ranges::upper_bound(steps_, accepted) - steps_.begin() - 1;
}

// Treats each row as a coin flip that errs at the target rate, and follows the distribution of the
// errors so far. The band rises by one error whenever the chance that this adds fits within the
// risk allowed up to that row.
void ErrorBand::Draw(double risk, int64_t most_accepted) {
  constexpr double kNegligible = 1e-30;
  const double wrong = error_rate_;
  const double right = 1 - error_rate_;
  // chance[e], for e in [fewest, most]: that of e errors so far, never having been within the band.
  // Writing each row's chances to a second array lets the compiler vectorise the loop.
  std::vector<double> chance(most_accepted + 1);
  std::vector<double> next(chance.size());
  chance[0] = 1;
  size_t fewest = 0;
  size_t most = 0;
  for (int64_t row = 1; row <= most_accepted; ++row) {
    chance[++most] = 0;
    next[fewest] = chance[fewest] * right;
    for (size_t e = fewest + 1; e <= most; ++e) next[e] = chance[e] * right + chance[e - 1] * wrong;
    chance.swap(next);
    if (chance[most] < kNegligible) spent_ += chance[most--];

    // One step a row at most: the proof rests on that.
    const double allowed = risk * std::sqrt(static_cast<double>(row) / static_cast<double>(rows_));
    if (spent_ + chance[fewest] <= allowed) {
      spent_ += chance[fewest++];
      steps_.push_back(row);
    }
  }
}

std::optional<size_t> LastPlausiblePoint(const Curve& curve, double precision, double risk) {
  // The margin keeps a rounding error from ruling out a point that the band would take.
  const double tail = risk * (1 + 1e-6);
  return LastPointWithin(curve, curve.size(), [&](int64_t accepted) {
    return MostSuccessesInTail(accepted, 1 - precision, tail);
  });
}

std::optional<size_t> CertifyPrecision(const Curve& curve, double precision, double risk) {
  const std::optional<size_t> last = LastPlausiblePoint(curve, precision, risk);
  if (!last) return std::nullopt;
  const ErrorBand band(RowsOf(curve), precision, risk, AcceptedAt(curve, *last));
  return LastPointWithin(curve, *last + 1,
                         [&](int64_t accepted) { return band.Tolerated(accepted); });
}

std::vector<size_t> CertifiedPoints(const Curve& curve, double precision, double risk) {
  std::vector<size_t> points;
  const std::optional<size_t> last = LastPlausiblePoint(curve, precision, risk);
  if (!last) return points;
  const ErrorBand band(RowsOf(curve), precision, risk, AcceptedAt(curve, *last));
  for (size_t point = 0; point <= *last;) {
    // The band never falls, so one look serves all the later points that are within this limit.
    const int64_t limit = band.Tolerated(AcceptedAt(curve, point));
    if (ErrorsAt(curve, point) > limit) {
      // Nor can any be certified before the band has risen to the errors seen so far.
      const int64_t errors = ErrorsAt(curve, point);
      size_t beyond = *last + 1;
      for (++point; point < beyond;) {
        const size_t middle = point + (beyond - point) / 2;
        if (band.Tolerated(AcceptedAt(curve, middle)) < errors) {
          point = middle + 1;
        } else {
          beyond = middle;
        }
      }
      continue;
    }
    for (; point <= *last && ErrorsAt(curve, point) <= limit; ++point) points.push_back(point);
  }
  return points;
}

int64_t MinimumRows(double target, double risk) {
  return static_cast<int64_t>(std::min(1e18, std::ceil(std::log(risk) / std::log(target))));
}

std::optional<size_t> CertifyRecall(const Curve& curve, double recall, double risk, double found,
                                    double lost) {
  const auto positives = static_cast<int64_t>(curve.positives() + found + lost);
  const double may_lose =
      static_cast<double>(MostSuccessesInTail(positives, 1 - recall, risk)) - lost;
  if (may_lose < 0 || curve.size() == 0) return std::nullopt;
  const double must_keep = curve.positives() - may_lose;
  return std::ranges::lower_bound(curve.true_positives, must_keep) - curve.true_positives.begin();
}

}  // namespace neural::metrics
