#include "neural/nn/classifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/text.h"
#include "model/columns/feature_layout.h"
#include "model/model_policy.h"
#include "model/scorers/network_scorer.h"
#include "neural/core/error.h"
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
    : Classifier(std::move(encoder), std::make_shared<NetworkScorer>(std::move(network)),
                 std::move(classes)) {}

Classifier::Classifier(data::Encoder encoder, std::shared_ptr<const Scorer> scorer,
                       std::vector<std::string> classes)
    : encoder_(std::move(encoder)), scorer_(std::move(scorer)), classes_(std::move(classes)) {
  scorer_->CheckFits(encoder_, classes_.size());
  std::set<std::string_view> seen;
  for (const std::string& name : classes_) {
    if (!seen.insert(name).second) throw Error("Two classes are named " + Quoted(name) + ".");
  }
}

const Network& Classifier::network() const {
  if (const Network* network = scorer_->network()) return *network;
  throw Error(
      fmt::format("The model is of the kind \"{}\", and not one network.", scorer_->name()));
}

void Classifier::set_temperature(double temperature) {
  if (!std::isfinite(temperature) || temperature <= 0) {
    throw Error(fmt::format("A temperature must be above 0, not {}.", temperature));
  }
  temperature_ = temperature;
}

void Classifier::set_policy(std::optional<policy::Policy> policy) {
  if (policy && policy->gated && !has_gate()) {
    throw Error("The policy holds back unusual rows, and this model cannot tell which those are.",
                "Choose the threshold on this model's own predictions.");
  }
  if (policy) {
    decider_ = policy::Decider(FittedToClasses(*std::move(policy), classes_));
  } else {
    decider_.reset();
  }
}

void Classifier::set_threshold(double threshold) {
  policy::Policy plain = WithThreshold(PolicyOf(*this), threshold);
  plain.gated = has_gate();
  set_policy(std::move(plain));
}

void Classifier::set_origin(Origin origin) { origin_ = std::move(origin); }

std::vector<Answer> Classifier::Predict(data::Rows rows) const {
  return DecideEach(ScoreOn(nullptr, rows, true));
}

std::vector<Answer> Classifier::Predict(data::Rows rows, ThreadPool& pool) const {
  return DecideEach(Score(rows, pool));
}

std::vector<Answer> Classifier::Predict(data::Rows rows, std::span<const std::string> slices,
                                        ThreadPool& pool) const {
  return DecideEach(Score(rows, pool), slices);
}

std::vector<double> Classifier::Probabilities(data::Rows rows) const {
  return ScoreOn(nullptr, rows, false).probabilities;
}

std::vector<double> Classifier::Probabilities(data::Rows rows, ThreadPool& pool) const {
  return ScoreOn(&pool, rows, false).probabilities;
}

Scores Classifier::Score(data::Rows rows, ThreadPool& pool, const Progress& progress) const {
  return ScoreOn(&pool, rows, true, progress);
}

Answer Classifier::Decide(std::span<const double> probabilities) const {
  if (probabilities.size() != classes_.size()) {
    throw Error(
        fmt::format("Got {} probabilities for {} classes.", probabilities.size(), classes_.size()));
  }
  return DecideEach({{probabilities.begin(), probabilities.end()}}).front();
}

std::vector<Answer> Classifier::DecideEach(const Scores& scores,
                                           std::span<const std::string> slices) const {
  if (decider_) return AnswersOfPolicy(*decider_, scores, slices);
  std::vector<Answer> answers(scores.probabilities.size() / classes_.size());
  for (size_t row = 0; row < answers.size(); ++row) {
    const auto probabilities =
        std::span(scores.probabilities).subspan(row * classes_.size(), classes_.size());
    const auto highest = std::ranges::max_element(probabilities);
    const bool unusual = !scores.unusual.empty() && scores.unusual[row] != 0;
    answers[row] = {.prediction = static_cast<size_t>(highest - probabilities.begin()),
                    .confidence = *highest,
                    .accepted = !unusual,
                    .unusual = unusual};
  }
  return answers;
}

Scores Classifier::ScoreOn(ThreadPool* pool, data::Rows rows, bool with_gate,
                           const Progress& progress) const {
  encoder_.Check(rows);
  const Tensor embeddings = encoder_.Embed(rows, pool, progress);
  Scores scores{std::vector<double>(rows.size() * classes_.size()),
                std::vector<uint8_t>(with_gate && has_gate() ? rows.size() : 0)};
  // A block goes from raw values to probabilities on one core, while it is in that core's cache.
  const size_t block_rows =
      std::min(scorer_->RowsAtOnce(rows.size(), pool), encoder_.rows_at_once());
  const auto score_block = [&](size_t block) {
    const size_t first = block * block_rows;
    ScoreBlock(rows.Slice(first, std::min(first + block_rows, rows.size())), embeddings, first,
               scores);
  };
  const size_t blocks = (rows.size() + block_rows - 1) / block_rows;
  if (pool != nullptr) {
    pool->ParallelFor(blocks, score_block);
  } else {
    for (size_t block = 0; block < blocks; ++block) score_block(block);
  }
  return scores;
}

// The rows are those of `embeddings` and `scores` from `first` on.
void Classifier::ScoreBlock(data::Rows rows, MatrixView<const float> embeddings, size_t first,
                            Scores& scores) const {
  data::Features features = encoder_.Encode(rows);
  features.embedding = embeddings.Rows(first, first + rows.size());
  // Before the weights push the columns' tables out of the cache.
  const std::vector<uint8_t> unusual = scores.unusual.empty()
                                           ? std::vector<uint8_t>()
                                           : encoder_.FindUnusual(rows, features.embedding);
  const Tensor logits = scorer_->Logits(features);
  const size_t plain = encoder_.layout().packing().plain;  // The others are always finite.
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto out =
        std::span(scores.probabilities).subspan((first + i) * classes_.size(), classes_.size());
    TemperedSoftmax(logits.view().Row(i), temperature_, out);
    if (!FeaturesAreFinite(features.dense.view().Row(i).first(plain)) || std::isnan(out.front())) {
      throw Error(
          fmt::format("Row {} holds a value that is infinite or far too large.", first + i + 1));
    }
    if (unusual.empty()) continue;
    scores.unusual[first + i] =
        unusual[i] != 0 || scorer_->FitsNoClass(logits.view().Row(i), out) ? 1 : 0;
  }
}

}  // namespace neural::nn
