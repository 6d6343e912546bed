#include "workflows/training/plan/mirroring.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "data/related/likeness.h"
#include "data/split.h"
#include "neural/nn/network.h"
#include "neural/train/trainer.h"
#include "nn/temperature.h"

namespace neural::workflows {
namespace {

constexpr size_t kTrialSide = 32;
constexpr size_t kMostTrialRows = 6'000;
constexpr size_t kFewestRowsToJudge = 6;
constexpr size_t kTrialSteps = 400;
constexpr size_t kTrialBatch = 32;

// How far the probability of the true class falls in the mirror, over some validation rows.
class FallInMirror {
 public:
  void Add(double fall) {
    ++rows_;
    sum_ += fall;
    squares_ += fall * fall;
  }

  // Whether its mean is over `least`, and more than `errors` standard errors above 0.
  bool Exceeds(double least, double errors) const {
    if (rows_ < 3) return false;
    const double mean = sum_ / rows_;
    const double variance = (squares_ - sum_ * mean) / (rows_ - 1);
    return mean > least && mean * mean * rows_ > errors * errors * variance;
  }

 private:
  double rows_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

// The pictures `rows[i]` for each i of `chosen`, made small.
data::Dataset TrialPictures(const data::Dataset& pictures, std::span<const size_t> rows,
                            std::span<const size_t> chosen, bool mirrored) {
  data::SmallPicture small;
  std::vector<uint8_t> pixels;
  std::vector<int32_t> labels;
  for (const size_t i : chosen) {
    data::Shrink(pictures.Pixels(rows[i]).data(), *pictures.image_shape(), kTrialSide, small);
    const auto [height, width, channels] = small.shape;
    for (size_t at = 0; at < height * width; ++at) {
      const size_t from = mirrored ? at - at % width + (width - 1 - at % width) : at;
      for (size_t channel = 0; channel < channels; ++channel) {
        pixels.push_back(static_cast<uint8_t>(small.values[from * channels + channel]));
      }
    }
    labels.push_back(pictures.labels()[rows[i]]);
  }
  return {std::move(pixels), small.shape, std::move(labels), pictures.classes()};
}

nn::Network TrainTrialNetwork(const data::Dataset& rows, uint64_t seed, ThreadPool& pool,
                              const Progress& progress) {
  const data::ImageShape shape = *rows.image_shape();
  nn::NetworkSpec spec{
      .inputs = shape.values(), .hidden = {}, .outputs = rows.classes(), .image = shape};
  for (size_t side = std::min(shape.height, shape.width); side > 4; side /= 2) {
    spec.blocks.push_back({nn::Block::Kind::kMaxPooled, 16});
  }
  spec.blocks.push_back({nn::Block::Kind::kConvolution, 16});
  nn::Network network(spec, seed);
  const size_t epochs = std::clamp<size_t>(kTrialSteps * kTrialBatch / rows.rows(), 3, 30);
  train::Trainer trainer(
      network, rows,
      {.learning_rate = 0.01, .epochs = epochs, .batch_size = kTrialBatch, .seed = seed}, pool);
  while (!trainer.finished()) {
    trainer.TrainEpoch([&](const train::BatchResult& batch) {
      progress.Advance("Trying mirrored pictures",
                       (static_cast<double>(trainer.epochs_done()) + batch.share_done) /
                           static_cast<double>(epochs));
    });
  }
  return network;
}

std::vector<double> ProbabilitiesOfTruth(const nn::Network& network, const data::Dataset& rows,
                                         ThreadPool& pool) {
  const Tensor logits = network.Logits(rows, pool);
  std::vector<double> all(rows.classes());
  std::vector<double> of_truth(rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) {
    nn::TemperedSoftmax(logits.view().Row(row), 1, all);
    of_truth[row] = all[rows.labels()[row]];
  }
  return of_truth;
}

}  // namespace

bool MirroringIsHarmless(const data::Dataset& pictures, std::span<const size_t> rows,
                         const data::Groups& groups, uint64_t seed, ThreadPool& pool,
                         const Progress& progress) {
  // The splitter's holdout serves as the rows that the trial can do without.
  const data::Groups among = groups.Among(rows);
  data::RowSplitter splitter(among, seed);
  const size_t used =
      rows.size() - splitter.HoldOut(rows.size() - std::min(rows.size(), kMostTrialRows));
  const data::RowSplit split = std::move(splitter).Finish(used / 3, 1);
  if (std::min(split.training.size(), split.validation.size()) < kFewestRowsToJudge) return false;

  const data::Dataset training = TrialPictures(pictures, rows, split.training, false);
  const data::PixelScaling scaling = data::ChoosePixelScaling(training);
  const nn::Network network =
      TrainTrialNetwork(training.WithScaling(scaling), seed, pool, progress);
  const auto validate = [&](bool mirrored) {
    return ProbabilitiesOfTruth(
        network, TrialPictures(pictures, rows, split.validation, mirrored).WithScaling(scaling),
        pool);
  };
  const std::vector<double> plain = validate(false);
  const std::vector<double> mirrored = validate(true);

  // Among many classes only two may be each other's mirror image, so each is judged too.
  FallInMirror of_all;
  std::vector<FallInMirror> of_classes(pictures.classes());
  for (size_t i = 0; i < plain.size(); ++i) {
    of_all.Add(plain[i] - mirrored[i]);
    of_classes[pictures.labels()[rows[split.validation[i]]]].Add(plain[i] - mirrored[i]);
  }
  return !of_all.Exceeds(0.02, 2.5) &&
         std::ranges::none_of(of_classes, [](const auto& fall) { return fall.Exceeds(0.2, 4); });
}

}  // namespace neural::workflows
