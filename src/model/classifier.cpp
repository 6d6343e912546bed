#include "neural/nn/classifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/text.h"
#include "model/model_policy.h"
#include "neural/core/error.h"
#include "nn/predictor.h"
#include "nn/temperature.h"

namespace neural::nn {
namespace {

// With no early exit, so that the loop is vectorised.
bool FeaturesAreFinite(std::span<const float> features) {
  int faults = 0;
  for (const float value : features) faults |= static_cast<int>(!std::isfinite(value));
  return faults == 0;
}

}  // namespace

Classifier::Classifier(data::Encoder encoder, Network network, std::vector<std::string> classes)
    : encoder_(std::move(encoder)),
      network_(std::make_shared<const Network>(std::move(network))),
      predictor_(std::make_shared<const Predictor>(*network_)),
      classes_(std::move(classes)) {
  if (!network_->spec()) {
    throw Error("A classifier cannot hold a network that was built from a list of layers.",
                "Build it from a NetworkSpec, or predict with Network::Logits.");
  }
  if (encoder_.features() != network_->inputs() || classes_.size() != network_->outputs()) {
    throw Error(fmt::format(
        "A network of {} inputs and {} outputs does not fit {} features and {} classes.",
        network_->inputs(), network_->outputs(), encoder_.features(), classes_.size()));
  }
  std::set<std::string_view> seen;
  for (const std::string& name : classes_) {
    if (!seen.insert(name).second) throw Error("Two classes are named " + Quoted(name) + ".");
  }
}

void Classifier::set_temperature(double temperature) {
  if (!std::isfinite(temperature) || temperature <= 0) {
    throw Error(fmt::format("A temperature must be above 0, not {}.", temperature));
  }
  temperature_ = temperature;
}

void Classifier::set_policy(std::optional<policy::Policy> policy) {
  if (policy) {
    decider_ = policy::Decider(FittedToClasses(*std::move(policy), classes_));
  } else {
    decider_.reset();
  }
}

void Classifier::set_threshold(double threshold) {
  set_policy(WithThreshold(PolicyOf(*this), threshold));
}

void Classifier::set_origin(Origin origin) { origin_ = std::move(origin); }

std::vector<Answer> Classifier::Predict(MatrixView<const float> rows) const {
  return DecideEach(Score(rows, nullptr));
}

std::vector<Answer> Classifier::Predict(MatrixView<const float> rows, ThreadPool& pool) const {
  return DecideEach(Score(rows, &pool));
}

std::vector<Answer> Classifier::Predict(MatrixView<const float> rows,
                                        std::span<const std::string> slices,
                                        ThreadPool& pool) const {
  return DecideEach(Score(rows, &pool), slices);
}

std::vector<double> Classifier::Probabilities(MatrixView<const float> rows) const {
  return Score(rows, nullptr);
}

std::vector<double> Classifier::Probabilities(MatrixView<const float> rows,
                                              ThreadPool& pool) const {
  return Score(rows, &pool);
}

Answer Classifier::Decide(std::span<const double> probabilities) const {
  if (probabilities.size() != classes_.size()) {
    throw Error(
        fmt::format("Got {} probabilities for {} classes.", probabilities.size(), classes_.size()));
  }
  if (decider_) return AnswersOfPolicy(*decider_, probabilities, {}).front();
  const auto highest = std::ranges::max_element(probabilities);
  return {static_cast<size_t>(highest - probabilities.begin()), *highest};
}

std::vector<Answer> Classifier::DecideEach(std::span<const double> probabilities,
                                           std::span<const std::string> slices) const {
  if (decider_) return AnswersOfPolicy(*decider_, probabilities, slices);
  std::vector<Answer> answers(probabilities.size() / classes_.size());
  for (size_t row = 0; row < answers.size(); ++row) {
    answers[row] = Decide(probabilities.subspan(row * classes_.size(), classes_.size()));
  }
  return answers;
}

std::vector<double> Classifier::Score(MatrixView<const float> rows, ThreadPool* pool) const {
  if (rows.columns() != encoder_.inputs()) {
    throw Error(fmt::format("The model takes rows of {} values, not {}.", encoder_.inputs(),
                            rows.columns()));
  }
  std::vector<double> probabilities(rows.rows() * classes_.size());
  // A block goes from raw values to probabilities on one core, while it is in that core's cache.
  const size_t block_rows = predictor_->RowsAtOnce(rows.rows(), pool);
  const auto score_block = [&](size_t block) {
    const size_t first = block * block_rows;
    Tensor features({std::min(block_rows, rows.rows() - first), encoder_.features()});
    for (size_t i = 0; i < features.rows(); ++i) {
      encoder_.Encode(rows.Row(first + i), features.view().Row(i));
    }
    const Tensor logits = predictor_->Logits(features, nullptr);
    for (size_t i = 0; i < features.rows(); ++i) {
      const auto out =
          std::span(probabilities).subspan((first + i) * classes_.size(), classes_.size());
      TemperedSoftmax(logits.view().Row(i), temperature_, out);
      if (!FeaturesAreFinite(features.view().Row(i)) || std::isnan(out.front())) {
        throw Error(
            fmt::format("Row {} holds a value that is infinite or far too large.", first + i + 1));
      }
    }
  };
  const size_t blocks = (rows.rows() + block_rows - 1) / block_rows;
  if (pool != nullptr) {
    pool->ParallelFor(blocks, score_block);
  } else {
    for (size_t block = 0; block < blocks; ++block) score_block(block);
  }
  return probabilities;
}

}  // namespace neural::nn
