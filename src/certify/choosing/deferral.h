#pragma once

#include "certify/choosing/cut.h"

namespace neural::metrics {

// The lowest threshold from which a cheap model may answer, while a dear one answers all other
// rows. `dear` has the rows of `cheap`, but positive where the dear model is right.
ThresholdChoice ChooseDeferral(Trials cheap, Trials dear, const ThresholdTarget& target,
                               const CutRules& rules);

}  // namespace neural::metrics
