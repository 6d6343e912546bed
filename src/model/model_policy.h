#pragma once

#include <span>
#include <string>
#include <vector>

#include "neural/nn/classifier.h"
#include "neural/policy/decide.h"

// Between a policy and a classifier.
namespace neural::nn {

// Throws Error unless the classes `named` by some predictions are among a model's, or all of them.
void CheckClassesOfModel(std::span<const std::string> named, bool must_be_all,
                         const std::vector<std::string>& classes);

// The same policy for a probability of each of `classes`. Throws Error where there is none such.
policy::Policy FittedToClasses(policy::Policy policy, const std::vector<std::string>& classes);

// The classifier's policy, or one that accepts every row but the unusual.
policy::Policy PolicyOf(const Classifier& classifier);

// See Classifier::set_threshold().
policy::Policy WithThreshold(const policy::Policy& policy, double threshold);

// Decides rows of a model's probabilities. `slices` has each row's, or is empty.
std::vector<Answer> AnswersOfPolicy(const policy::Decider& decider, const Scores& scores,
                                    std::span<const std::string> slices);

}  // namespace neural::nn
