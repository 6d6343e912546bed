#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "neural/metrics/comparison.h"

// Which classes and slices to show where there is no room for all. Each function gives the indices
// of all of them, those that matter most first.

namespace neural::report {

// By rising F1.
std::vector<size_t> ClassesByConcern(const metrics::Evaluation& evaluation);

// Of two classes in the top1 view, the rarer. That is the one to find, and most readers take a
// recall or a ROC AUC to be about it.
std::optional<size_t> RarerOfTwoClasses(const metrics::Evaluation& evaluation);

// In turn the slice that falls most clearly short of the whole, and the largest.
std::vector<size_t> SlicesByConcern(const metrics::Evaluation& evaluation);

// Those on which the models differ most clearly in `metric` come first, and of these B's wins.
std::vector<size_t> PartsByConcern(std::span<const metrics::ComparedPart> parts,
                                   std::string_view metric);

}  // namespace neural::report
