#include "neural/train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <utility>

#include "neural/core/error.h"
#include "train/diverged.h"
#include "train/schedule.h"
#include "train/step.h"

namespace neural::train {
namespace {

// An epoch's loss this many times the first step's has diverged, even if it is still finite.
constexpr double kDivergedLossGrowth = 1000;

void CheckRowsFitNetwork(const data::Dataset& rows, const nn::Network& network) {
  if (rows.rows() == 0) throw Error("There are no rows to train on.");
  if (rows.features() != network.inputs() || rows.classes() != network.outputs()) {
    throw Error(
        fmt::format("The network has {} inputs and {} outputs, but the rows have {} "
                    "features and {} classes.",
                    network.inputs(), network.outputs(), rows.features(), rows.classes()));
  }
}

// Returns the options with their learning rate set.
TrainerOptions CheckedTrainerOptions(TrainerOptions options, const data::Dataset& rows) {
  const size_t classes = rows.classes();
  const double rate = options.learning_rate.value_or(DefaultLearningRate(options.optimizer));
  options.learning_rate = rate;
  if (!std::isfinite(rate) || rate <= 0) {
    throw Error(fmt::format("The learning rate is {}.", rate), "Give --lr a number above 0.", "lr");
  }
  if (!(options.weight_decay >= 0 && options.weight_decay * rate < 1)) {
    throw Error(fmt::format("The weight decay is {}.", options.weight_decay),
                "Give --weight-decay a number of at least 0 and below 1 / the learning rate.",
                "weight-decay");
  }
  if (!(options.warm_up >= 0 && options.warm_up < 1)) {
    throw Error(fmt::format("The warm-up is {}.", options.warm_up),
                "Give --warm-up a share of at least 0 and below 1.", "warm-up");
  }
  if (!(options.adam_epsilon > 0)) throw Error("Adam's epsilon must be above 0.");
  if (options.epochs == 0)
    throw Error("There are no epochs.", "Give --epochs at least 1.", "epochs");
  if (options.batch_size == 0)
    throw Error("A batch has no rows.", "Give --batch-size at least 1.", "batch-size");
  if (!options.class_weights.empty() && options.class_weights.size() != classes) {
    throw Error(fmt::format("There are {} class weights for {} classes.",
                            options.class_weights.size(), classes));
  }
  const std::vector<float>& weights = options.row_weights;
  const auto is_weight = [](float weight) { return std::isfinite(weight) && weight >= 0; };
  if (!weights.empty() &&
      (weights.size() != rows.rows() || !std::ranges::all_of(weights, is_weight))) {
    throw Error(
        fmt::format("Each of the {} rows needs a finite weight of at least 0.", rows.rows()));
  }
  return options;
}

bool IsFiniteThroughout(PanelView<const float> values) {
  size_t others = 0;
  values.ForEachPanel([&others](size_t /*column*/, MatrixView<const float> panel) {
    for (size_t row = 0; row < panel.rows(); ++row) {
      for (const float value : panel.Row(row)) others += std::isfinite(value) ? 0 : 1;
    }
  });
  return others == 0;
}

}  // namespace

class Trainer::Run {
 public:
  Run(nn::Network& network, data::Dataset rows, TrainerOptions options, ThreadPool& pool)
      : network_(network),
        rows_(std::move(rows)),
        options_(CheckedTrainerOptions(std::move(options), rows_)),
        step_(network, rows_, options_, pool),
        order_(rows_.rows()) {}

  size_t epochs() const { return options_.epochs; }

  // `epoch` is counted from 1. All its draws follow from that number and the seed.
  EpochResult TrainEpoch(size_t epoch, const BatchCallback& on_batch) {
    const auto start = std::chrono::steady_clock::now();
    Random random(options_.seed, epoch);
    const uint64_t row_seed = random.Next();
    std::iota(order_.begin(), order_.end(), 0);
    random.Shuffle(std::span(order_));

    const size_t rows = order_.size();
    const size_t steps = (rows - 1) / options_.batch_size + 1;
    EpochResult totals{epoch};
    for (size_t done = 0, step = (epoch - 1) * steps; done < rows; ++step) {
      const size_t size = std::min(options_.batch_size, rows - done);
      BatchResult batch = step_.Propagate(std::span(order_).subspan(done, size), row_seed);
      if (!std::isfinite(batch.loss)) Diverge(epoch, "the loss is no longer finite");
      if (!first_loss_) first_loss_ = batch.loss;
      const double factor = RateFactor(options_.schedule, options_.warm_up, step,
                                       static_cast<double>(steps) * options_.epochs);
      step_.Update(step + 1, *options_.learning_rate * factor);

      done += size;
      totals.loss += batch.loss * size;
      totals.accuracy += step_.CountCorrect();
      batch.share_done = static_cast<double>(done) / rows;
      if (on_batch) on_batch(batch);
    }
    CheckStable(epoch, totals.loss / rows);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return {epoch, totals.loss / rows, totals.accuracy / rows, elapsed.count()};
  }

  std::vector<nn::NamedMatrix<float>> OptimizerState() {
    const auto parameters = network_.Parameters();
    std::vector<nn::NamedMatrix<float>> state;
    for (size_t i = 0; i < parameters.size(); ++i) {
      for (const auto& [name, values] : step_.updaters()[i].State()) {
        state.push_back({parameters[i].name + "." + name, values});
      }
    }
    return state;
  }

 private:
  void CheckStable(size_t epoch, double loss) const {
    if (loss > kDivergedLossGrowth * std::max(*first_loss_, 1.0)) {
      Diverge(epoch, fmt::format("the loss grew from {:.3g} to {:.3g}", *first_loss_, loss));
    }
    // The loss alone would miss an infinite weight whose inputs are all zero, and so skipped.
    for (const auto& [name, values] : network_.Parameters()) {
      if (!IsFiniteThroughout(values)) Diverge(epoch, name + " is no longer finite");
    }
  }

  [[noreturn]] void Diverge(size_t epoch, const std::string& sign) const {
    throw Diverged(fmt::format("Training diverged in epoch {}: {}.", epoch, sign),
                   fmt::format("Try a learning rate below {} with --lr.", *options_.learning_rate),
                   "lr");
  }

  nn::Network& network_;
  const data::Dataset rows_;
  const TrainerOptions options_;
  Step step_;
  std::vector<size_t> order_;
  std::optional<double> first_loss_;
};

Trainer::Trainer(nn::Network& network, data::Dataset rows, TrainerOptions options,
                 ThreadPool& pool) {
  CheckRowsFitNetwork(rows, network);
  run_ = std::make_unique<Run>(network, std::move(rows), std::move(options), pool);
}

Trainer::~Trainer() = default;

bool Trainer::finished() const { return epochs_done_ == run_->epochs(); }

EpochResult Trainer::TrainEpoch(const BatchCallback& on_batch) {
  if (finished()) throw Error(fmt::format("All {} epochs are already done.", epochs_done_));
  const EpochResult result = run_->TrainEpoch(epochs_done_ + 1, on_batch);
  ++epochs_done_;
  return result;
}

std::vector<nn::NamedMatrix<float>> Trainer::OptimizerState() { return run_->OptimizerState(); }

void Trainer::ResumeAfter(size_t epochs_done) {
  if (epochs_done > run_->epochs()) {
    throw Error(fmt::format("Cannot resume after epoch {} of {}.", epochs_done, run_->epochs()));
  }
  epochs_done_ = epochs_done;
}

}  // namespace neural::train
