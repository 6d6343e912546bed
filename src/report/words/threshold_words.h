#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "neural/metrics/threshold.h"

// A choice in plain words. Each text is one line.
namespace neural::report {

// "99% precision", "95% precision and 99% recall in each class", "the best F1".
std::string Aim(const metrics::ThresholdChoice& choice);

// The same with no term of the trade: "99% of accepted rows right".
std::string PlainAim(const metrics::ThresholdChoice& choice);

// What the thresholds promise and on what assumption, or that they promise nothing; where the
// target was not met, why.
std::string Explanation(const metrics::ThresholdChoice& choice);

// The two halves of that, for a guaranteed choice.
std::string Claim(const metrics::ThresholdChoice& choice);
std::string Assumption(const metrics::ThresholdChoice& choice);

// "guaranteed with 95% confidence" with all that limits it, or that nothing is guaranteed.
std::string Standing(const metrics::ThresholdChoice& choice);

// How many rows in 10,000 go each way, in words that fit the view.
std::string Workload(const metrics::ThresholdChoice& choice);

// Whether a class's accepted rows fall short of the target by more than chance explains.
bool IsClearlyBelowTarget(const metrics::AcceptedClass& one,
                          const metrics::ThresholdChoice& choice);

// Where rows are deferred at known prices: the share of the dear model's bill that is saved.
std::optional<double> SavedShare(const metrics::ThresholdChoice& choice);

// Whether the counts are of pairs of a row and a tag.
bool IsOfTags(const metrics::ThresholdChoice& choice);

// "class", "slice" or "tag".
const char* SliceNoun(const metrics::ThresholdChoice& choice, bool plural = false);

// "rows of the class "dog"", "right answers" or "positive rows".
std::string PositiveRowsPhrase(const metrics::ThresholdChoice& choice);

// "customer_id" in quotes, "set of duplicates" or "score": what the rows of one group share.
std::string KeyPhrase(const metrics::RowKey& key);

// Whether any row is accepted or rejected: a triage that is not met may still have one side.
bool HasAnyThreshold(const metrics::ThresholdChoice& choice);

}  // namespace neural::report
