#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "neural/data/dataset.h"
#include "neural/nn/layer.h"
#include "nn/image/workers.h"

namespace neural::nn {

// An operation in training, with what it remembers between forward and backward. It takes a whole
// batch and divides the work itself, since a picture cannot be cut into tiles of columns.
class ImagePass {
 public:
  virtual ~ImagePass() = default;

  // What each of the workers must have for it.
  virtual size_t scratch_floats() const { return 0; }

  virtual void Forward(const Signals& signals, Workers& workers) = 0;
  // Also finds the parameters' gradients. A network's first layer gets no input_gradient to fill.
  virtual void Backward(const Signals& signals, Workers& workers) = 0;

  // As Layer::ParameterGradient, for the last Backward.
  virtual void Gradient(size_t /*index*/, Tile /*tile*/, MatrixView<float> /*gradient*/) const {}
  // Moves the parameters that no optimizer does. Steps are counted from 1.
  virtual void EndStep(uint64_t /*step*/) {}
};

// An operation in prediction. It holds a copy of the parameters, and any thread may call it.
using FrozenOperation =
    std::function<void(MatrixView<const float> input, MatrixView<float> output)>;

// What a layer does to pictures. Its parameters are kept outside, so that operations can be
// combined into one layer.
class ImageOperation {
 public:
  virtual ~ImageOperation() = default;

  // Called once: adds its parameters, and returns the shape of the output.
  virtual data::ImageShape Connect(data::ImageShape input, bool is_first_layer, Random& random,
                                   std::vector<Parameter>& parameters) = 0;

  // Both take the parameters that Connect added.
  virtual FrozenOperation Freeze(std::span<const Parameter> parameters) const = 0;
  virtual std::unique_ptr<ImagePass> StartTraining(std::span<Parameter> parameters,
                                                   size_t most_rows) const = 0;
};

std::unique_ptr<ImageOperation> ConvolutionOperation(size_t channels, bool pools);
std::unique_ptr<ImageOperation> NormalizationOperation(bool rectifies);

// Added to a variance, so that a constant channel is not divided by 0.
inline constexpr float kVarianceFloor = 1e-5F;

// The Layer of an operation. Networks and trainers know it, and use the calls that it adds.
class ImageLayer final : public Layer {
 public:
  explicit ImageLayer(std::unique_ptr<ImageOperation> operation)
      : operation_(std::move(operation)) {}

  // Null for a layer of another kind.
  static ImageLayer* Of(Layer& layer) { return dynamic_cast<ImageLayer*>(&layer); }
  static const ImageLayer* Of(const Layer& layer) {
    return dynamic_cast<const ImageLayer*>(&layer);
  }

  data::ImageShape ConnectImage(data::ImageShape input, bool is_first_layer, Random& random);
  FrozenOperation Freeze() const { return operation_->Freeze(parameters_); }
  std::unique_ptr<ImagePass> StartTraining(size_t most_rows) {
    return operation_->StartTraining(parameters_, most_rows);
  }

  bool IsElementwise() const override { return false; }
  std::span<Parameter> Parameters() override { return parameters_; }
  // As in prediction, for a caller who wants to see what one layer gives.
  void Forward(const Signals& signals, Tile tile) const override;
  // Both throw Error: the first is reached only without a shape, and the second outside a Trainer.
  size_t Connect(size_t inputs, Random& random) override;
  void Backward(const Signals& signals, Tile tile) const override;

 private:
  std::unique_ptr<ImageOperation> operation_;
  std::vector<Parameter> parameters_;
};

}  // namespace neural::nn
