#pragma once

#include <cstdint>

#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// P(Binomial(trials, chance) <= successes); 0 for negative `successes`.
double BinomialCdf(int64_t successes, int64_t trials, double chance);

// The most successes that BinomialCdf puts at or below `tail`, which is under 1; -1 if even none is
// likelier than that.
int64_t MostSuccessesInTail(int64_t trials, double chance, double tail);

// The two-sided Clopper-Pearson interval of a share. Undefined for no trials.
Interval ExactInterval(int64_t successes, int64_t trials, double level = 0.95);

// P(|T| > deviations) under Student's t with so many degrees of freedom, and its inverse.
double StudentTails(double deviations, double freedom);
double StudentReach(double tails, double freedom);

}  // namespace neural::metrics
