#include "workflows/training/defaults.h"

#include <algorithm>
#include <bit>

#include "data/split.h"

namespace neural::workflows {
namespace {

// A tenth of fewer rows would judge epochs and the temperature by noise, and be missed in training.
constexpr size_t kFewestRowsToValidate = 2'000;
constexpr size_t kMostValidationRows = 20'000;

struct Recipe {
  double dropout;
  double weight_decay;  // For AdamW. The other optimizers' higher rates would make it far stronger.
  size_t batch_size;
  size_t steps;  // Enough epochs are run to take about this many,
  size_t fewest_epochs;
  size_t most_epochs;  // within these limits.
  bool validates;
};

Recipe ImageRecipe(size_t rows, bool augment) {
  return {.dropout = augment ? 0 : 0.2,
          .weight_decay = 0.05,
          .batch_size = std::clamp<size_t>(rows / 50, 16, 100),
          .steps = 5'000,
          .fewest_epochs = 20,
          .most_epochs = 100,
          .validates = false};
}

Recipe TableRecipe(size_t rows) {
  return {.dropout = 0.1,
          .weight_decay = 0.05,
          .batch_size = std::clamp<size_t>(std::bit_floor(rows / 200), 32, 256),
          .steps = 30'000,
          .fewest_epochs = 10,
          .most_epochs = 100,
          .validates = rows >= kFewestRowsToValidate};
}

}  // namespace

TrainingOptions WithDefaults(TrainingOptions options, size_t rows, bool images) {
  const Recipe recipe = images ? ImageRecipe(rows, options.augment) : TableRecipe(rows);
  const bool is_adamw = options.optimizer == train::Optimizer::kAdamW;
  const auto fill = [](auto& option, auto value) { option = option.value_or(value); };
  fill(options.model, Model::kMlp);
  fill(options.dropout, recipe.dropout);
  fill(options.learning_rate, train::DefaultLearningRate(options.optimizer));
  // Whatever the rate, the default decay takes at most a hundredth off the weights in a step.
  const double strongest_decay = 0.01 / *options.learning_rate;
  fill(options.weight_decay, is_adamw ? std::min(recipe.weight_decay, strongest_decay) : 0);
  fill(options.batch_size, recipe.batch_size);
  fill(options.epochs, std::clamp(recipe.steps * recipe.batch_size / rows, recipe.fewest_epochs,
                                  recipe.most_epochs));
  fill(options.patience, recipe.validates ? 10 : 0);
  fill(options.calibrate, recipe.validates);
  return options;
}

size_t ValidationRows(const TrainingOptions& options, size_t rows) {
  if (*options.patience == 0 && !*options.calibrate) return 0;
  return std::min(data::ShareOfRows(0.1, rows), kMostValidationRows);
}

}  // namespace neural::workflows
