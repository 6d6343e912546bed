#include "neural/core/tensor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "neural/core/error.h"

namespace neural {

Tensor::Tensor(Shape shape) : shape_(std::move(shape)), columns_(shape_.empty() ? 0 : 1) {
  bool overflows = false;
  for (size_t axis = 1; axis < shape_.size(); ++axis) {
    overflows |= __builtin_mul_overflow(columns_, shape_[axis], &columns_);
  }
  size_t count = 0;
  overflows |= __builtin_mul_overflow(rows(), columns_, &count);
  if (overflows || count > values_.max_size()) {
    throw Error(fmt::format("A tensor of shape {} does not fit in memory.", shape_));
  }
  values_.resize(count);
}

Tensor::Tensor(Shape shape, std::span<const float> values) : Tensor(std::move(shape)) {
  if (values.size() != size()) {
    throw Error(fmt::format("A tensor of shape {} takes {} values, but {} were given.", shape_,
                            size(), values.size()));
  }
  std::ranges::copy(values, values_.begin());
}

Tensor::Tensor(Shape shape, std::initializer_list<float> values)
    : Tensor(std::move(shape), std::span(values.begin(), values.size())) {}

}  // namespace neural
