#pragma once

#include <cstddef>

#include "data/raw_rows.h"
#include "neural/core/matrix_view.h"
#include "neural/core/progress.h"

// Both make one text of several in a column of a training table. It keeps its first spelling.
namespace neural::io {

// Unicode's normal forms are one text, and so are 3 and 3.0 where all are numbers. `values` is the
// column in all rows.
void MergeEqualTexts(bool all_numbers, data::RawColumn& column, MatrixView<float> values);

// For categories: texts of one data::SpellingKey, and True beside 1 or yes where all are booleans.
// It says so, and names any short codes that differ only in letter case, which stay apart.
void MergeSpellings(data::RawTable& table, size_t index, const Progress& progress);

}  // namespace neural::io
