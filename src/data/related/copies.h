#pragma once

#include <cstddef>
#include <span>

#include "data/related/groups.h"
#include "neural/core/matrix_view.h"
#include "neural/core/thread_pool.h"

// Equal rows are copies, unless the table has so few possible rows that they meet by chance.
// Where a function takes columns that are `left_out`, they ascend.
namespace neural::data {

// The share of the rows that would still equal another if each column were shuffled by itself.
double ShareEqualByChance(MatrixView<const float> values, std::span<const size_t> left_out = {});

// Whether that share fails to explain why `equal` of `rows` rows have an equal.
bool AreCopies(size_t equal, size_t rows, double share_by_chance);

Groups GroupsOfEqualRows(MatrixView<const float> values, std::span<const size_t> left_out,
                         ThreadPool& pool);

// The groups of equal rows if they are copies, and else each row by itself.
Groups FindCopies(MatrixView<const float> values, ThreadPool& pool);

}  // namespace neural::data
