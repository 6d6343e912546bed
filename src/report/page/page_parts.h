#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "report/json/json.h"
#include "report/page/stops.h"

namespace neural::report {

// The classes and slices that a page lists, those that matter most first.
struct ListedParts {
  std::vector<std::string> classes;
  std::vector<std::string> slices;
  size_t models = 1;  // That share the page's room.

  // The first of each order, as far as there is room.
  static ListedParts Of(const metrics::Evaluation& evaluation, const std::vector<size_t>& classes,
                        const std::vector<size_t>& slices, size_t models);
};

// Adds the listed classes and slices with their counts along `stops`, which is null without scores,
// and the classes' curves and confusion. Their size is bounded whatever their number and names.
void AddParts(const metrics::Evaluation& evaluation, const ListedParts& listed, const Stops* stops,
              Json& model);

}  // namespace neural::report
