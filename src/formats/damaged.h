#pragma once

#include "core/stored_errors.h"

namespace neural::formats {

using neural::Damaged;

}  // namespace neural::formats
