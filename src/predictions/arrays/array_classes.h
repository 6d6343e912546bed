#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "predictions/labels/class_matcher.h"

// The layout's rules for classes, applied to arrays whose roles are known.
namespace neural::io {

// What messages call them.
inline constexpr const char* kArraysName = "the arrays";

// The classes of `scores` scores a row, going by the distinct labels alone. Throws Error where
// these do not tell.
std::vector<std::string> ClassesOfArrays(std::vector<std::string> labels, bool labels_are_text,
                                         size_t scores, const InputOptions& options);

// Throws Error where the classes do not fit that many scores.
LabelRules RulesForArrays(std::vector<std::string> classes, size_t scores,
                          const InputOptions& options);

}  // namespace neural::io
