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

inline const char* AccuracyKey(const metrics::Evaluation& evaluation) {
  return evaluation.multilabel ? "subset_accuracy" : "accuracy";
}

// One entry of `per_class`, and one of `slices`.
Json ClassJson(const metrics::Evaluation& evaluation, size_t index);
Json SliceJson(const metrics::Evaluation& evaluation, const metrics::Slice& slice);

// Unless `with_lists`, all that grows with the classes or the slices is null.
Json EvaluationJson(const metrics::Evaluation& evaluation, bool with_lists = true);

// Cuts every long text in it short, for a page.
void AbridgeTexts(Json& value);

// The document as we print it, ending in a newline. Bytes that are not UTF-8 become U+FFFD.
std::string Dump(const Json& document);

}  // namespace neural::report
