#pragma once

#include <string>

#include "neural/metrics/certifier.h"

namespace neural::workflows {

// The HTML page of `neural threshold --report`: what `choice` promises, where the rows go, and what
// stricter and looser targets would cost on the rows of the Certifier that made it. It fetches
// nothing. `title` may be empty.
std::string DecisionReport(const metrics::ThresholdChoice& choice, metrics::Certifier& certifier,
                           const std::string& title, ThreadPool& pool);

}  // namespace neural::workflows
