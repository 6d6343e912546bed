#pragma once

#include <vector>

#include "read/files/chunk.h"

namespace neural::io {

// Where the true or the predicted tags of multilabel rows stand.
struct TagCells {
  enum class Form {
    kNone,
    kColumns,  // A column of 0 and 1 for each tag, in the order of the scores.
    kFlags,    // One column of lists, with a 0 or 1 for each tag.
    kNames,    // One column that lists each row's tags.
  };

  Form form = Form::kNone;
  std::vector<ColumnRef> columns;
  bool skips_other_tags = false;  // The user chose some of the tags to measure.
};

}  // namespace neural::io
