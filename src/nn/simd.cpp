#include "neural/nn/simd.h"

#include "kernels/multiply.h"

namespace neural::nn {

std::string_view SimdTarget() { return kernels::TargetName(); }

}  // namespace neural::nn
