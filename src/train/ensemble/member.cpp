#include "train/ensemble/member.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "kernels/flush_subnormals.h"
#include "kernels/weight_rows.h"
#include "train/ensemble/packed_linear.h"

namespace neural::train {
namespace {

// Shrinking and averaging each pass over the weights, and lose nothing by being this rare.
constexpr size_t kStepsBetweenPasses = 8;

constexpr float kFirstScaleOfNumbers = 2;
constexpr float kFirstScaleOfCategories = 0.3F;

// The average forgets over this long, or over the last third of the steps so far if that is less.
constexpr size_t kEpochsAveraged = 3;
constexpr size_t kFewestStepsAveraged = 200;

// Adam moves a weight by the learning rate times the steadiness of its gradient, from 0 (noise) to
// 1 (always one way). The shrinking takes away a fixed level of that, so only steadier inputs keep
// their weights. The level is higher on few rows, where noise looks steady more often.
constexpr double kHighestLevel = 0.1;
constexpr double kLevelTimesRows = 300;
// The level is capped at this times the root mean square of the strongest input's weights.
// Otherwise, where inputs matter only in pairs and all start weak, all would shrink to 0.
constexpr double kLevelOfStrongest = 0.8;

nn::Network MemberNetwork(const nn::NetworkSpec& spec, const data::Packing& packing,
                          uint64_t seed) {
  std::vector<std::unique_ptr<nn::Layer>> layers;
  for (const size_t width : spec.hidden) {
    if (layers.empty()) {
      layers.push_back(std::make_unique<PackedLinear>(packing, width));
    } else {
      layers.push_back(std::make_unique<nn::Linear>(width));
    }
    layers.push_back(std::make_unique<nn::ActivationLayer>(spec.activation));
    if (spec.dropout != 0) layers.push_back(std::make_unique<nn::Dropout>(spec.dropout));
  }
  layers.push_back(std::make_unique<nn::Linear>(spec.outputs));
  return {std::move(layers), packing.width(), seed};
}

void CopyWeights(nn::Network& from, nn::Network& to) {
  for (size_t i = 0; i < from.layer_count(); ++i) {
    std::ranges::copy(from.layer(i).Parameters(), to.layer(i).Parameters().begin());
  }
}

}  // namespace

Member::Member(const nn::NetworkSpec& spec, const data::Packing& packing, data::Dataset training,
               data::Dataset validation, const TrainerOptions& options)
    : validation_(std::move(validation)),
      steps_in_epoch_((training.rows() - 1) / std::max<size_t>(options.batch_size, 1) + 1),
      learning_rate_(options.learning_rate.value_or(DefaultLearningRate(options.optimizer))),
      level_(std::min(kHighestLevel, kLevelTimesRows / static_cast<double>(training.rows()))),
      network_(MemberNetwork(spec, packing, options.seed)),
      average_(MemberNetwork(spec, packing, options.seed)),
      kept_(MemberNetwork(spec, packing, options.seed)),
      weights_(network_.Parameters()),
      averages_(average_.Parameters()),
      factors_(packing.features),
      trainer_(network_, std::move(training), options, one_thread_) {
  // Most ramps and rare categories will say nothing, and random weights would make them noise.
  std::fill_n(factors_.begin(), packing.plain, kFirstScaleOfNumbers);
  for (const auto& [first, count, zero_knot] : packing.groups) {
    std::fill_n(factors_.data() + first, count, zero_knot ? 0 : kFirstScaleOfCategories);
  }
  ScaleInputs();
}

EpochResult Member::TrainEpoch(const Trainer::BatchCallback& on_batch) {
  const size_t earlier_steps = trainer_.epochs_done() * steps_in_epoch_;
  size_t step = 0;
  size_t last_pass = 0;
  return trainer_.TrainEpoch([&](const BatchResult& batch) {
    ++step;
    if (step - last_pass == kStepsBetweenPasses || step == steps_in_epoch_) {
      const kernels::FlushSubnormals flush;
      ShrinkInputs(step - last_pass);
      MoveAverage(step - last_pass, earlier_steps + step);
      last_pass = step;
    }
    on_batch(batch);
  });
}

void Member::ShrinkInputs(size_t steps) {
  const PanelView<float> weights = weights_.front().values;
  std::ranges::fill(factors_, 0.0F);
  weights.ForEachPanel([this](size_t /*column*/, MatrixView<const float> panel) {
    kernels::AddRowSquares(panel, factors_);
  });
  for (float& size : factors_) size = std::sqrt(size / static_cast<float>(weights.columns()));
  const double level = std::min(level_, kLevelOfStrongest * std::ranges::max(factors_));
  const auto amount = static_cast<float>(level * learning_rate_ * static_cast<double>(steps));
  for (float& size : factors_) size = size > amount ? 1 - amount / size : 0;
  ScaleInputs();
}

void Member::ScaleInputs() {
  weights_.front().values.ForEachPanel(
      [this](size_t /*column*/, MatrixView<float> panel) { kernels::ScaleRows(factors_, panel); });
}

void Member::MoveAverage(size_t steps, size_t steps_so_far) {
  const size_t memory = std::max(kEpochsAveraged * steps_in_epoch_, kFewestStepsAveraged);
  const float rate =
      static_cast<float>(steps) / static_cast<float>(std::clamp(steps_so_far / 3, steps, memory));
  for (size_t i = 0; i < weights_.size(); ++i) {
    weights_[i].values.ForEachPanel([&](size_t column, MatrixView<const float> panel) {
      kernels::MoveAverage(rate, panel, averages_[i].values.PanelFrom(column));
    });
  }
}

Tensor Member::ValidationLogits() { return average_.Logits(validation_, one_thread_); }

void Member::Keep() { CopyWeights(average_, kept_); }

void Member::ReturnToKept() { CopyWeights(kept_, average_); }

std::vector<nn::NamedMatrix<float>> Member::State() {
  std::vector<nn::NamedMatrix<float>> state = weights_;
  for (auto& matrix : trainer_.OptimizerState()) state.push_back(std::move(matrix));
  for (const auto& [name, values] : averages_) state.push_back({"average." + name, values});
  for (const auto& [name, values] : kept_.Parameters()) state.push_back({"best." + name, values});
  return state;
}

}  // namespace neural::train
