#pragma once

#include "neural/core/error.h"

namespace neural::train {

// An Error that the same run would meet again, so that there is no point in resuming it.
class Diverged : public Error {
 public:
  using Error::Error;
};

}  // namespace neural::train
