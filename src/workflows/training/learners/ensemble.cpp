#include "workflows/training/learners/ensemble.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iterator>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "model/columns/datasets.h"
#include "model/columns/feature_layout.h"
#include "model/scorers/network_scorer.h"
#include "neural/core/random.h"
#include "train/ensemble/join.h"
#include "train/ensemble/member.h"

namespace neural::workflows {
namespace {

constexpr uint64_t kMemberStream = 0x6D656D626572;  // "member"

// With the usual 1e-8, a rare category's weights would move as fast as a common one's.
constexpr double kMemberEpsilon = 1e-4;

class Ensemble final : public Learner {
 public:
  Ensemble(const TrainingSetup& setup, const nn::NetworkSpec& spec,
           const train::TrainerOptions& options, ThreadPool& pool)
      : setup_(setup), pool_(pool), spec_(spec), members_(*setup.options.members) {
    const data::Packing& packing = setup.encoder.layout().packing();
    const data::Dataset packed =
        data::PackRows(setup.table.rows, setup.encoder, spec.outputs, pool);
    pool.ParallelFor(members_.size(), [&](size_t index) {
      const std::vector<size_t> validation = ValidationRowsOf(index);
      std::vector<size_t> training;
      std::ranges::set_difference(setup.split.training, validation, std::back_inserter(training));
      train::TrainerOptions own = options;
      own.seed = Random(options.seed, kMemberStream + index).Next();
      own.adam_epsilon = kMemberEpsilon;
      own.row_weights = WeightsOfRows(setup.table.rows, training);
      members_[index] = std::make_unique<train::Member>(spec, packing, packed.Subset(training),
                                                        packed.Subset(validation), own);
    });
  }

  train::EpochResult TrainEpoch(const std::function<void(double)>& advance) override {
    const auto start = std::chrono::steady_clock::now();
    std::vector<train::EpochResult> results(members_.size());
    // Only the calling thread may report, and an exception from that must stop the others too.
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<size_t> members_done = 0;
    std::atomic<bool> stopped = false;
    const auto count = static_cast<double>(members_.size());
    const double at_once = std::min(count, static_cast<double>(pool_.threads()));
    struct Stopped {};
    const train::Trainer::BatchCallback on_batch = [&](const train::BatchResult& batch) {
      if (stopped) throw Stopped();
      if (std::this_thread::get_id() != caller) return;
      try {
        advance(std::min(1.0,
                         (static_cast<double>(members_done) + at_once * batch.share_done) / count));
      } catch (...) {
        stopped = true;
        throw;
      }
    };
    pool_.ParallelFor(members_.size(), [&](size_t index) {
      try {
        results[index] = members_[index]->TrainEpoch(on_batch);
        ++members_done;
      } catch (const Stopped&) {
        return;
      }
    });

    train::EpochResult mean{results.front().epoch};
    for (const train::EpochResult& result : results) {
      mean.loss += result.loss / count;
      mean.accuracy += result.accuracy / count;
    }
    mean.train_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return mean;
  }

  Tensor ValidationLogits() override {
    Tensor all({setup_.split.validation.size(), spec_.outputs});
    pool_.ParallelFor(members_.size(), [&](size_t index) {
      const Tensor own = members_[index]->ValidationLogits();
      for (size_t row = 0, next = 0; row < all.rows(); ++row) {
        if (setup_.split.folds[row] == index)
          std::ranges::copy(own.view().Row(next++), &all(row, 0));
      }
    });
    return all;
  }

  Tensor Logits(const HeldOutRows& rows) override { return Joined().Logits(rows.encoded, pool_); }

  std::shared_ptr<const nn::Scorer> Finish(const Progress& /*progress*/) && override {
    return std::make_shared<nn::NetworkScorer>(std::move(Joined()),
                                               setup_.encoder.embedding_width() > 0);
  }

  void Keep() override {
    pool_.ParallelFor(members_.size(), [this](size_t index) { members_[index]->Keep(); });
  }

  void ReturnToKept() override {
    for (const auto& member : members_) member->ReturnToKept();
  }

  std::vector<nn::NamedMatrix<float>> State() override {
    std::vector<nn::NamedMatrix<float>> state;
    for (size_t i = 0; i < members_.size(); ++i) {
      for (const auto& [name, values] : members_[i]->State()) {
        state.push_back({fmt::format("member{}.{}", i + 1, name), values});
      }
    }
    return state;
  }

  void ResumeAfter(size_t epochs_done) override {
    for (const auto& member : members_) member->ResumeAfter(epochs_done);
  }

 private:
  nn::Network& Joined() {
    if (!joined_) joined_.emplace(train::JoinedSpec(spec_, members_.size()));
    for (size_t i = 0; i < members_.size(); ++i) {
      train::JoinMember(members_[i]->average(), i, members_.size(), *joined_);
    }
    return *joined_;
  }

  std::vector<size_t> ValidationRowsOf(size_t member) const {
    const std::vector<size_t>& all = setup_.split.validation;
    std::vector<size_t> own;
    for (size_t i = 0; i < all.size(); ++i) {
      if (setup_.split.folds[i] == member) own.push_back(all[i]);
    }
    return own;
  }

  const TrainingSetup& setup_;
  ThreadPool& pool_;
  nn::NetworkSpec spec_;
  std::vector<std::unique_ptr<train::Member>> members_;
  std::optional<nn::Network> joined_;
};

}  // namespace

std::unique_ptr<Learner> MakeEnsemble(const TrainingSetup& setup, const nn::NetworkSpec& spec,
                                      const train::TrainerOptions& options, ThreadPool& pool) {
  return std::make_unique<Ensemble>(setup, spec, options, pool);
}

}  // namespace neural::workflows
