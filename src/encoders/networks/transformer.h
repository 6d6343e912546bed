#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "encoders/files/weights_file.h"
#include "kernels/transformer/transformer.h"
#include "neural/core/matrix_view.h"
#include "neural/core/thread_pool.h"

namespace neural::encoders {

// One block for the weights of several layers, on large pages where the system has them.
class WeightMemory {
 public:
  explicit WeightMemory(size_t values);

  // The next values, which must be whole cache lines and within the block. They keep it alive.
  std::shared_ptr<float> Take(size_t values);

 private:
  std::shared_ptr<float> block_;
  size_t taken_ = 0;
};

// A linear layer, with its weights in the order in which the kernel reads them.
class DenseLayer {
 public:
  DenseLayer() = default;
  // `weights` is [outputs][inputs], as PyTorch has it. The outputs are whole panels.
  DenseLayer(std::span<const float> weights, std::vector<float> bias, WeightMemory& memory);

  // Threads of the pool, which may be null, each take some of the outputs.
  void Apply(MatrixView<const float> in, kernels::Ending ending, MatrixView<float> out,
             ThreadPool* pool) const;

 private:
  std::shared_ptr<float> panels_;
  std::vector<float> bias_;
};

class LayerNorm {
 public:
  LayerNorm() = default;
  LayerNorm(const WeightsFile& file, const std::string& name, size_t width, float epsilon)
      : scale_(file.Read(name + ".weight", {width})),
        shift_(file.Read(name + ".bias", {width})),
        epsilon_(epsilon) {}

  void Apply(MatrixView<const float> in, MatrixView<float> out) const {
    kernels::NormalizeRows(in, scale_.data(), shift_.data(), epsilon_, out);
  }

 private:
  std::vector<float> scale_;
  std::vector<float> shift_;
  float epsilon_ = 0;
};

struct TransformerShape {
  size_t layers = 0;
  size_t width = 0;
  size_t heads = 0;
  size_t hidden = 0;  // The width inside a feed-forward step.
  float epsilon = 0;
};

// How a family of models arranges a layer, and what it calls the parts after "encoder.layer.N.".
struct LayerPlan {
  // Whether a step reads normalised values. Otherwise its result is normalised.
  bool normalizes_first = false;
  std::string attention;  // Before "query", "key" and "value".
  std::string attention_norm;
  std::string attention_scale;  // Empty for none.
  std::string widen;
  std::string narrow;
  std::string feed_forward_norm;
  std::string feed_forward_scale;
};

// The layers of an encoder. Const calls are safe from many threads at once.
class Transformer {
 public:
  Transformer(const WeightsFile& file, const TransformerShape& shape, const LayerPlan& plan);

  size_t width() const { return shape_.width; }

  // `tokens` holds sequences end to end, with no padding, and `ends` says where each ends. A
  // sequence's result depends neither on the others nor on the pool, which may be null.
  void Run(MatrixView<float> tokens, std::span<const size_t> ends, ThreadPool* pool) const;

 private:
  struct Layer {
    DenseLayer query_key_value;
    DenseLayer mix;
    LayerNorm attention_norm;
    DenseLayer widen;
    DenseLayer narrow;
    LayerNorm feed_forward_norm;
  };

  TransformerShape shape_;
  bool normalizes_first_;
  std::vector<Layer> layers_;
};

}  // namespace neural::encoders
