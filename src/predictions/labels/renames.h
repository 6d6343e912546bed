#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "read/table/column.h"

namespace neural::io {

// Those of --rename. A label is renamed once at most, so two names can be exchanged.
using Renames = std::vector<std::pair<std::string, std::string>>;

// The label's new name, or the label itself. "1" renames 1.0 too.
std::string_view Renamed(std::string_view label, const Renames& renames);

// The column itself where there is nothing to rename; else a copy, which is made in `scratch`.
const Column& Renamed(const Column& labels, const Renames& renames, Column& scratch);

}  // namespace neural::io
