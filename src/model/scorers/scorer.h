#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string_view>

#include "model/columns/column_kind.h"
#include "model/columns/features.h"
#include "neural/core/tensor.h"
#include "neural/core/thread_pool.h"

namespace neural::nn {

class Network;

// The trained part of a Classifier, which turns features into logits. It never changes, and is
// called from many threads at once. model/kinds.cpp says how each kind is loaded.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // As the model file calls the kind, such as "network".
  virtual std::string_view name() const = 0;

  // Throws Error unless it takes the features of this encoder, and has a logit for each class.
  virtual void CheckFits(const data::Encoder& encoder, size_t classes) const = 0;

  // How many of `rows` one thread should take at a time: at least 1. `pool` may be null.
  virtual size_t RowsAtOnce(size_t rows, const ThreadPool* pool) const = 0;

  // [rows][classes], on the calling thread. A row's logits must not depend on the rows beside it.
  virtual Tensor Logits(const data::Features& features) const = 0;

  // Whether a row is unusual for how little any class stands out in it.
  virtual bool FitsNoClass(std::span<const float> /*logits*/,
                           std::span<const double> /*probabilities*/) const {
    return false;
  }

  // An object with all that the kind's Load needs, beside the key "kind".
  virtual nlohmann::json Store(const data::TensorsOut& tensors) const = 0;

  // Null unless it is one network of the dense features, which is all that ONNX can hold.
  virtual const Network* network() const { return nullptr; }
};

}  // namespace neural::nn
