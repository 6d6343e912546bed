#pragma once

#include <string>

#include "neural/metrics/audit.h"

namespace neural::report {

// The screen that `neural audit` prints.
std::string ToText(const metrics::Audit& audit);

// The document of `neural audit --json`.
std::string ToJson(const metrics::Audit& audit);

// The page of `neural audit --report`, which fetches nothing. `title` may be empty.
std::string ToHtml(const metrics::Audit& audit, const std::string& title = {});

}  // namespace neural::report
