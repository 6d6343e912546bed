#pragma once

#include <span>
#include <string>

#include "predictions/guess/score_order.h"
#include "predictions/guess/scores/class_scores.h"

// Checks that the scores of classes fit the rest of the file. Each throws Undecided.
namespace neural::io {

OrderEvidence EvidenceOf(const Clues& clues, const FoundTruth& truth, const Columns& scores,
                         size_t count);

// Where --classes deals out by position scores that have names of their own, neither those names
// nor the labels may contradict it.
void CheckGivenOrder(const Clues& clues, const FoundTruth& truth, const ClassScores& scores,
                     std::span<const std::string> own_names);

// Such as the runs or folds of a model with two classes, side by side.
void RefuseSeveralModels(const Clues& clues, const FoundTruth& truth, const Columns& scores);

// The labels must not spell the classes otherwise than the scores do.
void CheckAgainstLabels(const Clues& clues, const FoundTruth& truth, const ClassScores& scores);

}  // namespace neural::io
