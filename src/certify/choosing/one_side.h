#pragma once

#include "certify/bounds/trials.h"

namespace neural::metrics {

// The score from which rows are accepted, for a checked target that neither rejects nor defers. The
// first trial has rows, and without a guarantee it is the only one.
ThresholdChoice ChooseOneSide(Trials trials, const ThresholdTarget& target);

}  // namespace neural::metrics
