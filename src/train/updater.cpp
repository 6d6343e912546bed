#include "train/updater.h"

#include <cmath>

#include "kernels/sparse_descent.h"

namespace neural::train {
namespace {

constexpr float kMomentumKept = 0.9F;
constexpr double kAdamBeta1 = 0.9;
constexpr double kAdamBeta2 = 0.999;

}  // namespace

Updater::Updater(Optimizer optimizer, double weight_decay, nn::Parameter& parameter,
                 double adam_epsilon)
    : optimizer_(optimizer),
      weight_decay_(parameter.decays ? weight_decay : 0),
      adam_epsilon_(adam_epsilon),
      weights_(parameter.values.view()) {
  if (optimizer != Optimizer::kSgd) mean_ = {weights_.rows(), weights_.columns()};
  if (optimizer == Optimizer::kAdamW) square_ = {weights_.rows(), weights_.columns()};
}

void Updater::BeginStep(uint64_t step, double learning_rate) {
  descent_ = {static_cast<float>(learning_rate),
              static_cast<float>(1 - learning_rate * weight_decay_)};
  if (optimizer_ != Optimizer::kAdamW) return;
  // The averages start at 0 and so run low at first. Correcting the rate and epsilon for that
  // gives the same result as correcting every average.
  const double mean_bias = 1 - std::pow(kAdamBeta1, step);
  const double root_bias = std::sqrt(1 - std::pow(kAdamBeta2, step));
  descent_.rate = static_cast<float>(learning_rate * root_bias / mean_bias);
  adam_ = {1 - kAdamBeta1, 1 - kAdamBeta2, static_cast<float>(adam_epsilon_ * root_bias)};
}

void Updater::Update(nn::Tile tile, MatrixView<const float> gradient) {
  tile.Of(weights_).ForEachPanel([&](size_t column, MatrixView<float> weights) {
    const MatrixView<const float> slopes = gradient.Columns(column, column + weights.columns());
    const auto state = [&](nn::PanelMatrix& all) { return tile.Of(all.view()).PanelFrom(column); };
    switch (optimizer_) {
      case Optimizer::kSgd:
        return kernels::UpdateSgd(descent_, slopes, weights);
      case Optimizer::kMomentum:
        return kernels::UpdateMomentum(descent_, kMomentumKept, slopes, state(mean_), weights);
      case Optimizer::kAdamW:
        return kernels::UpdateAdam(descent_, adam_, slopes, state(mean_), state(square_), weights);
    }
  });
}

bool Updater::TryUpdateByProduct(nn::Tile tile, MatrixView<const float> inputs,
                                 MatrixView<const float> slopes) {
  return optimizer_ == Optimizer::kSgd &&
         kernels::TrySparseDescent(descent_, inputs.Columns(tile.row_begin, tile.row_end),
                                   slopes.Columns(tile.column_begin, tile.column_end),
                                   tile.Of(weights_));
}

std::vector<nn::NamedMatrix<float>> Updater::State() {
  if (optimizer_ == Optimizer::kSgd) return {};
  if (optimizer_ == Optimizer::kMomentum) return {{"velocity", mean_.view()}};
  return {{"mean", mean_.view()}, {"square", square_.view()}};
}

}  // namespace neural::train
