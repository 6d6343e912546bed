#pragma once

#include <string>
#include <vector>

#include "predictions/guess/truth.h"
#include "predictions/labels/class_matcher.h"

namespace neural::io {

// Each says how labels stand for classes in one layout. `spelling` is that of JoinAnswers, if there
// are predictions, and `seen` are the classes of the labels and the predictions so far.

// A score for each of these classes.
LabelRules RulesForScoredClasses(const Clues& clues, const FoundTruth& truth,
                                 std::vector<std::string> classes);

// One score, of the class `scored`. Among more than two classes, or with `pools`, all others become
// "not X".
LabelRules RulesForTwoClasses(const Clues& clues, const FoundTruth& truth, const ClassTable& seen,
                              const std::string& scored, LabelRules spelling, bool pools = false);

// No score that belongs to a class: rows may add classes, unless they are all given.
LabelRules RulesForOpenClasses(const Clues& clues, const FoundTruth& truth, const ClassTable& seen,
                               LabelRules spelling);

// A label of 1 for a right answer, and 0.
LabelRules RulesForCorrectness();

}  // namespace neural::io
