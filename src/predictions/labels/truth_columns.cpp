#include "predictions/labels/truth_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {

const Column& TruthColumns::LabelsIn(const Chunk& chunk, Column& scratch) const {
  if (columns.empty()) {
    scratch.Resize(chunk.rows());
    return scratch;
  }
  if (one_hot_classes.empty()) return Renamed(columns.front().In(chunk, scratch), renames, scratch);
  Column blank;
  std::vector<const Column*> cells;
  cells.reserve(columns.size());
  for (const ColumnRef& ref : columns) cells.push_back(&ref.In(chunk, blank));
  scratch.name = columns.front().name();
  std::vector<double> hot;
  for (size_t row = 0; row < chunk.rows(); ++row) {
    hot.assign(cells.front()->Items(row).begin(), cells.front()->Items(row).end());
    for (size_t i = 0; i < cells.size() && cells.size() > 1; ++i)
      hot.push_back(cells[i]->numbers()[row]);
    const size_t count = one_hot_classes.size();
    if (hot.size() == count && std::ranges::count(hot, 1.0) == 1 &&
        std::cmp_equal(std::ranges::count(hot, 0.0), count - 1)) {
      scratch.AddWord(one_hot_classes[std::ranges::find(hot, 1.0) - hot.begin()]);
    } else if (hot.empty()
                   ? IsMissing(cells.front()->Text(row))
                   : std::ranges::any_of(hot, [](double value) { return std::isnan(value); })) {
      scratch.AddWord({});
    } else {
      throw Error(fmt::format("{}: the label is not one-hot.", TableIn(chunk).Place(row)),
                  fmt::format("It needs {} numbers: a single 1, and otherwise 0.", count));
    }
  }
  return scratch;
}

}  // namespace neural::io
