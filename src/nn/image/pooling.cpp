#include "kernels/convolution/pool.h"
#include "neural/nn/image_layers.h"
#include "nn/image/image_layer.h"

namespace neural::nn {
namespace {

class PoolingPass final : public ImagePass {
 public:
  PoolingPass(kernels::Pooling how, size_t most_rows)
      : how_(how), group_rows_(DivideUp(most_rows, kMostRowGroups)) {}

  void Forward(const Signals& signals, Workers& workers) override {
    workers.ForEachGroup(signals.input.rows(), group_rows_, [&](RowGroup group) {
      kernels::Pool(how_, group.Of(signals.input), group.Of(signals.output));
    });
  }

  void Backward(const Signals& signals, Workers& workers) override {
    workers.ForEachGroup(signals.input.rows(), group_rows_, [&](RowGroup group) {
      kernels::PoolBackward(how_, group.Of(signals.input), group.Of(signals.output_gradient),
                            group.Of(signals.input_gradient));
    });
  }

 private:
  kernels::Pooling how_;
  size_t group_rows_;
};

class Pooling final : public ImageOperation {
 public:
  Pooling(size_t side, bool averages) : side_(side), how_{.averages = averages} {}

  data::ImageShape Connect(data::ImageShape input, bool /*is_first_layer*/, Random& /*random*/,
                           std::vector<Parameter>& /*parameters*/) override {
    how_ = {.height = input.height,
            .width = input.width,
            .channels = input.channels,
            .window_height = side_ > 0 ? side_ : input.height,
            .window_width = side_ > 0 ? side_ : input.width,
            .averages = how_.averages};
    return {input.height / how_.window_height, input.width / how_.window_width, input.channels};
  }

  FrozenOperation Freeze(std::span<const Parameter> /*parameters*/) const override {
    return [how = how_](MatrixView<const float> input, MatrixView<float> output) {
      kernels::Pool(how, input, output);
    };
  }

  std::unique_ptr<ImagePass> StartTraining(std::span<Parameter> /*parameters*/,
                                           size_t most_rows) const override {
    return std::make_unique<PoolingPass>(how_, most_rows);
  }

 private:
  size_t side_;
  kernels::Pooling how_;
};

}  // namespace

std::unique_ptr<Layer> MaxPooling(size_t side) {
  return std::make_unique<ImageLayer>(std::make_unique<Pooling>(side, /*averages=*/false));
}

std::unique_ptr<Layer> AveragePooling(size_t side) {
  return std::make_unique<ImageLayer>(std::make_unique<Pooling>(side, /*averages=*/true));
}

}  // namespace neural::nn
