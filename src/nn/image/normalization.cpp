#include <algorithm>
#include <cmath>

#include "kernels/convolution/normalize.h"
#include "kernels/elementwise.h"
#include "neural/nn/image_layers.h"
#include "nn/image/image_layer.h"

namespace neural::nn {
namespace {

enum NormalizationParameter : size_t { kScale, kShift, kRunningMean, kRunningVariance };

// The panels of a single row follow one another without a gap.
template <typename Parameters>
auto* ChannelValues(Parameters parameters, NormalizationParameter which) {
  return &parameters[which].values.view()(0, 0);
}

float InverseDeviation(float variance) {
  return 1 / std::sqrt(std::max(variance, 0.0F) + kVarianceFloor);
}

class NormalizationPass final : public ImagePass {
 public:
  NormalizationPass(data::ImageShape shape, bool rectifies, std::span<Parameter> parameters,
                    size_t most_rows)
      : shape_(shape),
        rectifies_(rectifies),
        parameters_(parameters),
        most_rows_(most_rows),
        group_rows_(DivideUp(most_rows, kMostRowGroups / 2)),
        group_sums_(2 * kMostRowGroups, shape.channels),
        figures_(kFigures, shape.channels) {}

  void Forward(const Signals& signals, Workers& workers) override {
    rows_ = signals.input.rows();
    // Sum the distances from a typical value, here the first: squares of the values themselves
    // would lose a small variance to rounding.
    std::copy_n(signals.input.data(), shape_.channels, Row(kMean));
    SumOverBatch(workers, [&](RowGroup group, kernels::ChannelSums sums) {
      kernels::SumDistances(How(), group.Of(signals.input), sums);
    });
    const float* scale = ChannelValues(parameters_, kScale);
    for (size_t i = 0; i < shape_.channels; ++i) {
      const float offset = Row(kPlainSum)[i] / Count();
      Row(kMean)[i] += offset;
      Row(kVariance)[i] = Row(kSumTimesDistance)[i] / Count() - offset * offset;
      Row(kInverseDeviation)[i] = InverseDeviation(Row(kVariance)[i]);
      Row(kFactor)[i] = scale[i] * Row(kInverseDeviation)[i];
    }
    workers.ForEachGroup(rows_, group_rows_, [&](RowGroup group) {
      kernels::Normalize(How(), group.Of(signals.input), group.Of(signals.output));
    });
  }

  void Backward(const Signals& signals, Workers& workers) override {
    SumOverBatch(workers, [&](RowGroup group, kernels::ChannelSums sums) {
      kernels::SumSlopes(How(), group.Of(signals.input), group.Of(signals.output_gradient), sums);
    });
    // An input also moves the output through the batch's variance and mean. kSlope and kBase are
    // those two parts of its gradient.
    for (size_t i = 0; i < shape_.channels; ++i) {
      const float inverse = Row(kInverseDeviation)[i];
      Row(kScaleGradient)[i] = Row(kSumTimesDistance)[i] * inverse;
      Row(kSlope)[i] = -Row(kFactor)[i] * inverse * Row(kScaleGradient)[i] / Count();
      Row(kBase)[i] = -Row(kFactor)[i] * Row(kPlainSum)[i] / Count();
    }
    if (signals.input_gradient.data() == nullptr) return;
    workers.ForEachGroup(rows_, group_rows_, [&](RowGroup group) {
      kernels::NormalizeBackward(How(), Row(kSlope), Row(kBase), group.Of(signals.input),
                                 group.Of(signals.output_gradient),
                                 group.Of(signals.input_gradient));
    });
  }

  void Gradient(size_t index, Tile tile, MatrixView<float> gradient) const override {
    const float* all = &figures_.view()(index == kScale ? kScaleGradient : kPlainSum, 0);
    std::copy_n(all + tile.column_begin, gradient.columns(), gradient.data());
  }

  void EndStep(uint64_t step) override {
    // The first step leaves nothing of the starting values, and a short last batch counts less.
    const float share = std::max(0.1F, 2.0F / (step + 1)) * rows_ / most_rows_;
    float* mean = ChannelValues(parameters_, kRunningMean);
    float* variance = ChannelValues(parameters_, kRunningVariance);
    for (size_t i = 0; i < shape_.channels; ++i) {
      mean[i] += share * (Row(kMean)[i] - mean[i]);
      variance[i] += share * (Row(kVariance)[i] - variance[i]);
    }
  }

 private:
  // What is known of each channel in the present batch.
  enum Figure : size_t {
    kPlainSum,
    kSumTimesDistance,
    kMean,
    kVariance,
    kInverseDeviation,
    kFactor,
    kScaleGradient,
    kSlope,
    kBase,
    kFigures,
  };

  float* Row(Figure figure) { return &figures_.view()(figure, 0); }
  float Count() const { return static_cast<float>(rows_ * shape_.height * shape_.width); }

  kernels::Normalization How() {
    return {shape_.channels, Row(kMean), Row(kFactor), ChannelValues(parameters_, kShift),
            rectifies_};
  }

  // Leaves the totals in the first two figures.
  template <typename SumGroup>
  void SumOverBatch(Workers& workers, const SumGroup& sum_group) {
    const MatrixView<float> sums = group_sums_.view();
    workers.ForEachGroup(rows_, group_rows_, [&](RowGroup group) {
      sum_group(group, {&sums(group.index, 0), &sums(kMostRowGroups + group.index, 0)});
    });
    for (const size_t figure : {kPlainSum, kSumTimesDistance}) {
      const size_t first = figure * kMostRowGroups;
      kernels::SumRows(sums.Rows(first, first + DivideUp(rows_, group_rows_)),
                       figures_.view().Rows(figure, figure + 1));
    }
  }

  data::ImageShape shape_;
  bool rectifies_;
  std::span<Parameter> parameters_;
  size_t most_rows_;
  size_t group_rows_;
  size_t rows_ = 0;          // Of the present batch.
  PaddedMatrix group_sums_;  // [the two kinds of sum][groups] rows of channels
  PaddedMatrix figures_;     // [figures][channels]
};

class Normalizing final : public ImageOperation {
 public:
  explicit Normalizing(bool rectifies) : rectifies_(rectifies) {}

  data::ImageShape Connect(data::ImageShape input, bool /*is_first_layer*/, Random& /*random*/,
                           std::vector<Parameter>& parameters) override {
    const auto add = [&](const char* name, float value, bool optimized) {
      parameters.push_back({name, PanelMatrix(1, input.channels), /*decays=*/false, optimized});
      std::fill_n(&parameters.back().values.view()(0, 0), input.channels, value);
    };
    add("scale", 1, true);
    add("shift", 0, true);
    add("running_mean", 0, false);
    add("running_variance", 1, false);
    return shape_ = input;
  }

  FrozenOperation Freeze(std::span<const Parameter> parameters) const override {
    PaddedMatrix copy(3, shape_.channels);  // The centre, the factor and the shift.
    for (size_t i = 0; i < shape_.channels; ++i) {
      copy.view()(0, i) = ChannelValues(parameters, kRunningMean)[i];
      copy.view()(1, i) = ChannelValues(parameters, kScale)[i] *
                          InverseDeviation(ChannelValues(parameters, kRunningVariance)[i]);
      copy.view()(2, i) = ChannelValues(parameters, kShift)[i];
    }
    return [copy, rectifies = rectifies_](MatrixView<const float> input, MatrixView<float> output) {
      const MatrixView<const float> rows = copy.view();
      kernels::Normalize({rows.columns(), &rows(0, 0), &rows(1, 0), &rows(2, 0), rectifies}, input,
                         output);
    };
  }

  std::unique_ptr<ImagePass> StartTraining(std::span<Parameter> parameters,
                                           size_t most_rows) const override {
    return std::make_unique<NormalizationPass>(shape_, rectifies_, parameters, most_rows);
  }

 private:
  bool rectifies_;
  data::ImageShape shape_;
};

}  // namespace

std::unique_ptr<ImageOperation> NormalizationOperation(bool rectifies) {
  return std::make_unique<Normalizing>(rectifies);
}

std::unique_ptr<Layer> BatchNormalization(bool rectifies) {
  return std::make_unique<ImageLayer>(NormalizationOperation(rectifies));
}

}  // namespace neural::nn
