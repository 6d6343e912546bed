#pragma once

#include <cstdint>
#include <span>

#include "data/raw_rows.h"
#include "data/related/groups.h"
#include "neural/core/matrix_view.h"
#include "neural/core/thread_pool.h"

// An export that is appended several times may stamp each copy with its own date, row id or file
// name. The copies are then equal only in the other columns.
namespace neural::data {

struct LabelledValues {
  MatrixView<const float> values;
  std::span<const RawColumn> columns;
  std::span<const int32_t> labels;
};

// The groups of rows that are copies but for their stamps. Each row is by itself if there are none.
Groups FindStampedCopies(const LabelledValues& rows, ThreadPool& pool);

}  // namespace neural::data
