#pragma once

#include <optional>

#include "neural/io/prediction_reader.h"
#include "read/table/reply_columns.h"

namespace neural::io {

// The options, with what options.like says of how to read values. Throws Error for those that
// contradict each other.
InputOptions Settled(InputOptions options);

// Unset where replies are to be JSON like any other, since a flag names something inside them.
std::optional<ReplyOptions> ReplyOptionsOf(const InputOptions& options);

}  // namespace neural::io
