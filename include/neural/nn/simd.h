#pragma once

#include <string_view>

namespace neural::nn {

// The instruction set that the kernels chose for this machine, such as "AVX2". A seed gives the
// same bits wherever this is the same.
std::string_view SimdTarget();

}  // namespace neural::nn
