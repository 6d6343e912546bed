#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// Keys keep their order, and NaN and infinities become null.
using Json = nlohmann::ordered_json;

// Of every JSON document that a command prints.
inline constexpr int kJsonFormatVersion = 1;

const char* ViewName(metrics::View view);

template <typename T>
Json JsonOfOptional(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// A whole number, unless it is a sum of weights.
Json RowsJson(double rows, bool weighted);

// [lower, upper], or null.
Json IntervalJson(const metrics::Interval& interval);

// Adds tp, fp, tn, fn (whole numbers unless weighted) and the rates that follow from them.
void AddOutcomes(const metrics::WeightedOutcomes& outcomes, bool weighted, Json& object);

Json ThresholdJson(const metrics::ThresholdFigures& figures, bool weighted);
Json EvaluationJson(const metrics::Evaluation& evaluation);

// The document as we print it, ending in a newline. Bytes that are not UTF-8 become U+FFFD.
std::string Dump(const Json& document);

}  // namespace neural::report
