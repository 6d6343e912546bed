#pragma once

#include <cstddef>

#include "neural/report/html.h"
#include "report/json/json.h"

namespace neural::report {

// Adds the texts of the mistakes and the words of the classes to what the page knows of a model.
void AddTexts(const HtmlOptions& options, size_t mistakes, Json& model);

}  // namespace neural::report
