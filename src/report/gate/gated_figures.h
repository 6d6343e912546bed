#pragma once

#include <optional>

#include "neural/metrics/comparison.h"
#include "report/gate/figure_search.h"

namespace neural::report {

// Each shows the search the figures that its key can name, at a threshold if one is given. Only the
// lists that the key enters are made, and an entry at a time.
void SearchFigures(const metrics::Evaluation& evaluation, std::optional<double> threshold,
                   FigureSearch& search);
void SearchFigures(const metrics::Comparison& comparison, std::optional<double> threshold,
                   FigureSearch& search);

}  // namespace neural::report
