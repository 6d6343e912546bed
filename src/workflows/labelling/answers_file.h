#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "neural/workflows/labelling.h"
#include "workflows/labelling/label_pool.h"
#include "workflows/output/output_kinds.h"

// The answers file is CSV. The name of its last column holds the version and the terms, so that
// they survive a spreadsheet. docs/formats.md describes it.
namespace neural::workflows {

// What the answers were given for, such as {"precision", "0.99"}. The first is "for".
using AnswerTerms = std::vector<std::pair<std::string, std::string>>;
AnswerTerms TermsOf(const LabellingJob& job, const LabelPool& pool);

std::string AnswersFileText(const std::string& id_column, const AnswerTerms& terms,
                            std::span<const LabelAnswer> answers);

// Throws Error for another kind of file, and for one with other terms.
std::vector<LabelAnswer> ReadAnswersFile(const std::string& path, const AnswerTerms& terms);

extern const OutputKind kAnswersOutput;

}  // namespace neural::workflows
