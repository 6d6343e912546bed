#include "metrics/binomial.h"

#include <boost/math/special_functions/beta.hpp>

namespace neural::metrics {
namespace {

// Boost would otherwise work in long double, several times slower and no better at 1e-12.
using DoublePolicy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double BetaQuantile(int64_t alpha, int64_t beta, double probability) {
  return boost::math::ibeta_inv(static_cast<double>(alpha), static_cast<double>(beta), probability,
                                DoublePolicy());
}

}  // namespace

double BinomialCdf(int64_t successes, int64_t trials, double chance) {
  if (successes < 0) return 0;
  if (successes >= trials) return 1;
  return boost::math::ibetac(static_cast<double>(successes + 1),
                             static_cast<double>(trials - successes), chance, DoublePolicy());
}

int64_t MostSuccessesInTail(int64_t trials, double chance, double tail) {
  int64_t inside = -1;
  int64_t outside = trials;
  while (outside - inside > 1) {
    const int64_t middle = inside + (outside - inside) / 2;
    (BinomialCdf(middle, trials, chance) <= tail ? inside : outside) = middle;
  }
  return inside;
}

Interval ExactInterval(int64_t successes, int64_t trials, double level) {
  if (trials == 0) return {};
  const double tail = (1 - level) / 2;
  const int64_t failures = trials - successes;
  return {successes == 0 ? 0 : BetaQuantile(successes, failures + 1, tail),
          failures == 0 ? 1 : BetaQuantile(successes + 1, failures, 1 - tail)};
}

}  // namespace neural::metrics
