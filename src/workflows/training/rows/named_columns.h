#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "data/raw_rows.h"
#include "neural/core/text_column.h"

// A column that a flag names may be an input of the model, or be carried along as text, or both.
namespace neural::workflows {

// The one column of picture files: the folder that each lies in, within that of its class.
inline constexpr const char* kFolderColumn = "folder";

// Inputs with no names go by their position, counted from 1.
std::optional<size_t> FindInput(const data::RawTable& table, std::string_view name);

// Null if the rows carry no such column.
const TextColumn* FindCarried(const data::RawRows& rows, std::string_view name);

// Carries an input along from now on, if the table does not yet, and returns its name there.
std::string CarryInput(data::RawTable& table, size_t index);

// The same for the column that `flag` names. Throws Error if there is none.
std::string CarryNamed(data::RawTable& table, const std::string& name, std::string_view flag);

}  // namespace neural::workflows
