#pragma once

#include <string>

#include "neural/metrics/threshold.h"

namespace neural::report {

// The screen that `neural threshold` prints.
std::string ToText(const metrics::ThresholdChoice& choice);

// The document of `neural threshold --json`.
std::string ToJson(const metrics::ThresholdChoice& choice);

// The page of `neural threshold --report`: what the choice promises, where the rows go, and what
// stricter and looser targets would cost. It fetches nothing. `title` may be empty.
std::string ToHtml(const metrics::ThresholdChoice& choice, const std::string& title,
                   ThreadPool& pool);

}  // namespace neural::report
