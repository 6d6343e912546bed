#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "data/related/groups.h"
#include "neural/core/thread_pool.h"

namespace neural::workflows {

// A text for each row, which is empty where it is missing.
using RowTexts = std::vector<std::string_view>;

// Rows are related if all their texts have the same words, or if one of their texts is the same
// message: it may have gained a ticket number, a "Re:", a greeting or a signature.
data::Groups FindRelatedTexts(std::span<const RowTexts> columns, ThreadPool& pool);

}  // namespace neural::workflows
