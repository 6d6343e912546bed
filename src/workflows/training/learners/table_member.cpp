#include "workflows/training/learners/table_member.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "model/columns/datasets.h"
#include "neural/core/random.h"
#include "workflows/training/learners/scoring.h"
#include "workflows/training/plan/defaults.h"

namespace neural::workflows {
namespace {

constexpr size_t kFewestRowsOfTableMember = 80;

// With more, it would take far longer than the other members.
constexpr size_t kMostRowsOfTableMember = 100'000;

TrainingSetup SetupOfTableMember(const TrainingSetup& text) {
  std::vector<size_t> rows = text.split.training;
  Random(text.options.seed).Shuffle(std::span(rows));
  rows.resize(std::min(rows.size(), kMostRowsOfTableMember));
  std::ranges::sort(rows);
  TrainingOptions options = WithDefaults({.seed = text.options.seed, .model = Model::kEnsemble},
                                         rows.size(), text.table.classes.size(), false);
  const data::Groups groups = GroupsToKeepTogether(text.rows.relations, {}).Among(rows);
  data::RowSplit split = data::RowSplitter(groups, options.seed)
                             .Finish(ValidationRows(options, rows.size()), *options.members);
  for (size_t& row : split.validation) row = rows[row];
  split.training = std::move(rows);
  const data::Dataset all =
      data::EncodeRows(text.table.rows, text.encoder, text.table.classes.size());
  return {.table = text.table,
          .rows = text.rows,
          .options = std::move(options),
          .split = split,
          .encoder = text.encoder,
          .training = all.Subset(split.training),
          .validation = all.Subset(split.validation),
          .class_weights = text.class_weights};
}

class TableMember final : public Learner {
 public:
  TableMember(const TrainingSetup& text, ThreadPool& pool)
      : text_(text), setup_(SetupOfTableMember(text)), pool_(pool) {}

  train::EpochResult TrainEpoch(const std::function<void(double)>& advance) override {
    if (ensemble_) return {};
    std::unique_ptr<Learner> ensemble = MakeLearner(setup_, pool_);
    const size_t epochs = *setup_.options.epochs;
    double lowest = std::numeric_limits<double>::infinity();
    for (size_t epoch = 0, best = 0; epoch < epochs && epoch <= best + *setup_.options.patience;
         ++epoch) {
      ensemble->TrainEpoch([&](double share) {
        advance((static_cast<double>(epoch) + share) / static_cast<double>(epochs));
      });
      // Where the rows are all one group, none validates, and the last epoch is kept.
      const double loss = setup_.validation.rows() > 0
                              ? ValidationLoss(ensemble->ValidationLogits(), setup_)
                              : -static_cast<double>(epoch);
      if (loss >= lowest) continue;
      lowest = loss;
      best = epoch;
      ensemble->Keep();
    }
    ensemble->ReturnToKept();
    ensemble_ = std::move(ensemble);
    return {};
  }

  Tensor ValidationLogits() override {
    return Logits({text_.validation, text_.table.rows, text_.split.validation});
  }

  Tensor Logits(const HeldOutRows& rows) override {
    // Encoded anew, since rows.encoded may hold an embedding too.
    const data::Dataset all =
        data::EncodeRows(rows.raw, setup_.encoder, text_.table.classes.size());
    return Trained().Logits({all.Subset(rows.chosen), rows.raw, rows.chosen});
  }

  std::shared_ptr<const nn::Scorer> Finish(const Progress& progress) && override {
    return std::move(Trained()).Finish(progress);
  }

  std::vector<nn::NamedMatrix<float>> State() override { return {}; }
  void ResumeAfter(size_t /*epochs_done*/) override {}

 private:
  Learner& Trained() {
    TrainEpoch([](double /*share*/) {});
    return *ensemble_;
  }

  const TrainingSetup& text_;
  TrainingSetup setup_;
  ThreadPool& pool_;
  std::unique_ptr<Learner> ensemble_;
};

}  // namespace

// What one column says alone, the members that read n-grams can learn as well.
bool WantsTableMember(const TrainingSetup& setup) {
  const auto is_other = [](const data::RawColumn& column) { return !column.is_free_text; };
  return std::ranges::count_if(setup.table.columns, is_other) > 1 && setup.encoder.features() > 0 &&
         !setup.split.validation.empty() && setup.split.training.size() >= kFewestRowsOfTableMember;
}

std::unique_ptr<Learner> MakeTableMember(const TrainingSetup& setup, ThreadPool& pool) {
  return std::make_unique<TableMember>(setup, pool);
}

}  // namespace neural::workflows
