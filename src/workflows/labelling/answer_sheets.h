#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/answers_mark.h"
#include "neural/workflows/labelling.h"
#include "read/files/table_of_texts.h"
#include "workflows/output/output_kinds.h"

// Rows go out as a sheet or as Label Studio's tasks, and answers come back in the same forms.
namespace neural::workflows {

inline constexpr const char* kAnsweredAtColumn = "answered_at";
inline constexpr const char* kSawModelColumn = "saw_model";

// The id, the shown columns, a review's short list, and an empty label.
std::string SheetText(const Labelling& labelling, std::span<const ShownRow> rows);

// `labeller` is for rows that name none.
std::vector<LabelAnswer> AnswersInTable(const io::TableOfTexts& table, const std::string& id_column,
                                        const std::string& labeller);

// A sheet gives way only while it has no labels, or all are among the answers: see TakeStep.
extern const OutputKind kSheetOutput;

}  // namespace neural::workflows
