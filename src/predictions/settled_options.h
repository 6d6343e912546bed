#pragma once

#include "neural/io/prediction_reader.h"

namespace neural::io {

// The options, with what options.like says of how to read values. Throws Error for those that
// contradict each other.
InputOptions Settled(InputOptions options);

}  // namespace neural::io
