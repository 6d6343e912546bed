#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// Some rows, ranked.
struct RankedRows {
  Curve decidable;
  Curve undecidable;  // Those that are unusual, or have no answer.
};

// The rows that get one threshold: all of them, or those of a class, a slice or a tag.
struct Part {
  std::string name;
  std::vector<RankedRows> samples;  // All its rows, and then one row of each group of each key.
  std::vector<RankedRows> dear;     // The same, but positive where the dear model is right.
};

// All that is known of the rows before a target is looked at. Every way to choose a threshold, from
// files, arrays or an evaluation, gathers this and hands it to ChooseOn.
struct Evidence {
  // Its scores, calibration, view, split and gate, and of its promise `each`, `group_cap` and
  // `period`.
  policy::Policy policy;
  ScoreType type = ScoreType::kFloat64;  // Of the scores in the curves.
  bool weighted = false;
  bool bounded = false;
  SampleFigures figures;
  std::vector<Part> parts;
  // All rows as the model scored them, where slices or a calibration make `parts` something else.
  std::optional<RankedRows> plain;
  // The accepted rows of each predicted class. May be unset.
  std::function<std::vector<AcceptedClass>(const ThresholdChoice&)> count_classes;
};

// Sums of weights, and counts of bins, do not tell how many rows have one score.
inline bool MayShowCopies(const Evidence& evidence) {
  return !evidence.weighted && !evidence.bounded;
}

// Adds the key of rows that look copied: one row of each score, in every part.
void AddDrawByScore(Evidence& evidence, uint64_t seed);

// Does that if the rows have no other key, and those of some part look copied.
void LookForCopies(Evidence& evidence, uint64_t seed);

// Throws Error for a target that is out of range, or that these rows cannot serve.
ThresholdChoice ChooseOn(std::shared_ptr<const Evidence> evidence, const ThresholdTarget& target,
                         ThreadPool& pool);

}  // namespace neural::metrics
