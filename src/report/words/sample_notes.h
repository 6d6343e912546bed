#pragma once

#include <string>
#include <vector>

#include "neural/metrics/threshold.h"

namespace neural::report {

// What became of the rows that were given, and what that and slices cost beside one threshold.
std::vector<std::string> SampleNotes(const metrics::ThresholdChoice& choice);

}  // namespace neural::report
