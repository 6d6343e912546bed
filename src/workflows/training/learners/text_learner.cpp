#include "workflows/training/learners/text_learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <utility>

#include "model/text/text_scorer.h"
#include "text/join.h"
#include "text/training/trainer.h"
#include "workflows/training/learners/table_member.h"

namespace neural::workflows {
namespace {

// What the weights came to on the validation rows of four public sets, and about how far they vary.
constexpr text::JoinedMember kUsualPerceptrons = {.usual_weight = 0.9, .spread = 0.4};
constexpr text::JoinedMember kUsualLinear = {.usual_weight = 2.5, .spread = 2};
constexpr text::JoinedMember kUsualTable = {.usual_weight = 0.3, .spread = 0.5};
constexpr text::JoinedMember kUsualOther = {.usual_weight = 0.8, .spread = 0.5};
constexpr double kShareBesideOthers = 0.4;  // Of the first two's usual weights.

text::FeatureRows FeaturesOfRows(const data::Encoder& encoder, const data::RawRows& rows,
                                 std::span<const size_t> chosen) {
  Tensor values({chosen.size(), encoder.inputs()});
  for (size_t i = 0; i < chosen.size(); ++i) {
    std::ranges::copy(rows.values().Row(chosen[i]), &values(i, 0));
  }
  return nn::TextInput(encoder).Read(encoder.Encode({values, rows.texts}));
}

text::Examples TextExamplesOf(const TrainingSetup& setup, ThreadPool& pool) {
  std::vector<size_t> chosen = setup.split.training;
  chosen.insert(chosen.end(), setup.split.validation.begin(), setup.split.validation.end());
  const data::RawRows& rows = setup.table.rows;
  const nn::TextInput input(setup.encoder);
  const auto encode = [&](size_t begin, size_t end) {
    return FeaturesOfRows(setup.encoder, rows, std::span(chosen).subspan(begin, end - begin));
  };
  text::Examples examples{
      .features = {chosen.size(), input.features(), input.ngrams(), encode, pool},
      .weights = WeightsOfRows(rows, chosen),
      .training_rows = setup.split.training.size(),
      .classes = setup.table.classes.size()};
  examples.weights.resize(chosen.size(), 1);
  for (size_t i = 0; i < chosen.size(); ++i) {
    examples.labels.push_back(rows.labels[chosen[i]]);
    if (!setup.class_weights.empty())
      examples.weights[i] *= setup.class_weights[examples.labels[i]];
  }
  return examples;
}

Tensor WeightedSum(std::span<const float> weights, const std::vector<Tensor>& logits) {
  Tensor sum(logits.front().shape());
  for (size_t i = 0; i < logits.size(); ++i) text::AddWeighted(weights[i], logits[i], sum.view());
  return sum;
}

class TextLearner final : public Learner {
 public:
  TextLearner(const TrainingSetup& setup, ThreadPool& pool,
              std::vector<std::unique_ptr<Learner>> others)
      : setup_(setup),
        pool_(pool),
        trainer_(
            TextExamplesOf(setup, pool),
            {*setup.options.epochs, static_cast<float>(*setup.options.dropout), setup.options.seed},
            pool),
        others_(std::move(others)),
        usual_{kUsualPerceptrons, kUsualLinear} {
    for (text::JoinedMember& member : usual_) {
      if (!others_.empty()) member.usual_weight *= kShareBesideOthers;
    }
    usual_.insert(usual_.end(), others_.size(), kUsualOther);
    if (!WantsTableMember(setup)) return;
    others_.push_back(MakeTableMember(setup, pool));
    usual_.push_back(kUsualTable);
  }

  train::EpochResult TrainEpoch(const std::function<void(double)>& advance) override {
    joined_.reset();
    const auto start = std::chrono::steady_clock::now();
    const auto part_of_epoch = [&](size_t part) {
      return [&, part](double share) {
        advance((static_cast<double>(part) + share) / static_cast<double>(others_.size() + 1));
      };
    };
    const text::RunningFigures sums = trainer_.TrainEpoch(part_of_epoch(0));
    for (size_t i = 0; i < others_.size(); ++i) others_[i]->TrainEpoch(part_of_epoch(i + 1));
    return {.loss = sums.loss / sums.weight,
            .accuracy = sums.right / sums.weight,
            .train_seconds =
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
  }

  Tensor ValidationLogits() override { return Joined().validation_logits; }
  bool needs_temperature() const override { return false; }

  Tensor Logits(const HeldOutRows& rows) override {
    const auto encode = [&](size_t begin, size_t end) {
      return FeaturesOfRows(setup_.encoder, rows.raw, rows.chosen.subspan(begin, end - begin));
    };
    return WeightedSum(Joined().weights,
                       WithOthers(trainer_.members()->Logits(rows.chosen.size(), encode, pool_),
                                  [&](Learner& other) { return other.Logits(rows); }));
  }

  std::shared_ptr<const nn::Scorer> Finish(const Progress& progress) && override {
    const auto& [weights, validation_logits] = Joined();
    trainer_.LearnValidationRows(
        [&](double share) { progress.Advance("Learning the validation rows", share); });
    nn::TextScorer::Parts parts{
        trainer_.members(), weights[0], weights[1], {}, text::FitFloor(validation_logits)};
    for (size_t i = 0; i < others_.size(); ++i) {
      parts.others.push_back({std::move(*others_[i]).Finish(progress), weights[2 + i]});
    }
    return std::make_shared<nn::TextScorer>(nn::TextInput(setup_.encoder), std::move(parts));
  }

  std::vector<nn::NamedMatrix<float>> State() override {
    std::vector<nn::NamedMatrix<float>> state = trainer_.State();
    for (size_t i = 0; i < others_.size(); ++i) {
      for (const auto& [name, values] : others_[i]->State()) {
        state.push_back({fmt::format("member{}.{}", i + 1, name), values});
      }
    }
    return state;
  }

  void ResumeAfter(size_t epochs_done) override {
    trainer_.ResumeAfter(epochs_done);
    for (const auto& other : others_) other->ResumeAfter(epochs_done);
  }

 private:
  struct Join {
    std::vector<float> weights;  // Of the perceptrons, the linear model and each of the others.
    Tensor validation_logits;
  };

  // The logits of all members, in the order of their weights.
  template <typename LogitsOf>
  std::vector<Tensor> WithOthers(text::MemberLogits own, const LogitsOf& logits_of) {
    std::vector<Tensor> all;
    all.push_back(std::move(own.perceptrons));
    all.push_back(std::move(own.linear));
    for (const auto& other : others_) all.push_back(logits_of(*other));
    return all;
  }

  // Fitted once after each epoch.
  const Join& Joined() {
    if (joined_) return *joined_;
    const std::vector<Tensor> logits = WithOthers(
        trainer_.ValidationLogits(), [](Learner& other) { return other.ValidationLogits(); });
    std::vector<text::JoinedMember> members = usual_;
    for (size_t i = 0; i < members.size(); ++i) members[i].logits = logits[i];
    const std::vector<float> weights =
        text::FitJoin(members, setup_.validation.labels(),
                      WeightsOfRows(setup_.table.rows, setup_.split.validation));
    return joined_.emplace(Join{weights, WeightedSum(weights, logits)});
  }

  const TrainingSetup& setup_;
  ThreadPool& pool_;
  text::Trainer trainer_;
  std::vector<std::unique_ptr<Learner>> others_;
  std::vector<text::JoinedMember> usual_;  // For each member, without its logits.
  std::optional<Join> joined_;
};

}  // namespace

std::unique_ptr<Learner> MakeTextLearner(const TrainingSetup& setup, ThreadPool& pool,
                                         std::vector<std::unique_ptr<Learner>> others) {
  return std::make_unique<TextLearner>(setup, pool, std::move(others));
}

}  // namespace neural::workflows
