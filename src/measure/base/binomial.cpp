#include "measure/base/binomial.h"

#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <vector>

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
  // Many small slices ask about the same few counts again and again.
  struct Known {
    int64_t successes = 0;
    int64_t trials = 0;
    double level = 0;
    Interval interval;
  };
  thread_local std::vector<Known> recent(4096);
  Known& known = recent[(static_cast<uint64_t>(trials) * 67 + successes) % recent.size()];
  if (known.successes == successes && known.trials == trials && known.level == level) {
    return known.interval;
  }
  const double tail = (1 - level) / 2;
  const int64_t failures = trials - successes;
  known = {successes,
           trials,
           level,
           {successes == 0 ? 0 : BetaQuantile(successes, failures + 1, tail),
            failures == 0 ? 1 : BetaQuantile(successes + 1, failures, 1 - tail)}};
  return known.interval;
}

double StudentTails(double deviations, double freedom) {
  const double place = freedom / (freedom + deviations * deviations);
  return boost::math::ibeta(freedom / 2, 0.5, place, DoublePolicy());
}

double StudentReach(double tails, double freedom) {
  double rest = 0;
  const double place = boost::math::ibeta_inv(freedom / 2, 0.5, tails, &rest, DoublePolicy());
  return std::sqrt(freedom * rest / place);
}

}  // namespace neural::metrics
