#pragma once

#include "model/columns/fitting.h"

namespace neural::data {

// Takes every column of numbers or times that is left, and names the lines of outliers. Times are
// fitted here too, since all of them share the ramps that a table may have.
void FitNumberColumns(Fitting& fitting);

}  // namespace neural::data
