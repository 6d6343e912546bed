#pragma once

#include <string>

#include "neural/metrics/comparison.h"

// A comparison in plain words. Each text is one line.
namespace neural::report {

// As JSON spells it: "A", "B", "mixed", "unclear" or "untested".
const char* BetterName(metrics::Better better);

// Which model is better. `a` and `b` are what to call them.
std::string VerdictSentence(const metrics::ComparisonVerdict& verdict, const std::string& a = "A",
                            const std::string& b = "B");

// How the tests take rows that are related. Empty where none are.
std::string GroupsSentence(const metrics::Comparison& comparison);

}  // namespace neural::report
