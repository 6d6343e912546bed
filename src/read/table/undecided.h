#pragma once

#include "neural/core/error.h"

namespace neural::io {

// An Error that more rows might clear up.
class Undecided : public Error {
 public:
  using Error::Error;
};

}  // namespace neural::io
