#include "workflows/training/plan/defaults.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <type_traits>

#include "data/split.h"
#include "workflows/training/plan/pictures.h"
#include "workflows/training/plan/texts.h"

namespace neural::workflows {
namespace {

// A tenth of fewer rows would judge epochs and the temperature by noise, and be missed in training.
constexpr size_t kFewestRowsToValidate = 2'000;
constexpr size_t kMostValidationRows = 20'000;

constexpr size_t kFewestRowsToValidateMembers = 50;
constexpr size_t kRowsOfSmallTable = 10'000;
constexpr size_t kFewClasses = 8;
constexpr size_t kFewestColumnsOfEmbedding = 256;

struct Recipe {
  double dropout;
  double weight_decay;  // For AdamW. The other optimizers' higher rates would make it far stronger.
  size_t batch_size;
  size_t steps;  // Enough epochs are run to take about this many,
  size_t fewest_epochs;
  size_t most_epochs;  // within these limits.
  bool validates;
};

template <typename T>
void Fill(std::optional<T>& option, const std::type_identity_t<T>& value) {
  option = option.value_or(value);
}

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

void FillEnsembleDefaults(TrainingOptions& options, size_t rows, size_t classes) {
  // On validation rows wider members gained next to nothing, even on 400,000 rows.
  Fill(options.hidden, std::vector<size_t>(2, classes > kFewClasses ? 128 : 64));
  Fill(options.schedule, train::Schedule::kConstant);
  // On few rows members are cheap, and more of them put more rows to judging the epochs.
  Fill(options.members, rows < kFewestRowsToValidate ? 8 : 4);
  const size_t largest_batch = rows >= 50 * kRowsOfSmallTable                           ? 512
                               : classes > kFewClasses || rows >= 3 * kRowsOfSmallTable ? 256
                                                                                        : 128;
  Fill(options.batch_size, std::clamp<size_t>(std::bit_floor(rows / 8), 32, largest_batch));
  if (options.optimizer == train::Optimizer::kAdamW) Fill(options.learning_rate, 0.005);
  const size_t steps_in_epoch = (rows - 1) / std::max<size_t>(*options.batch_size, 1) + 1;
  Fill(options.epochs, std::clamp<size_t>(50'000 / steps_in_epoch, 10, 100));
  // Each member is validated on different rows, so every row still trains the other members.
  const bool validates = rows >= kFewestRowsToValidateMembers;
  Fill(options.patience, validates ? std::max<size_t>(5, 600 / steps_in_epoch) : 0);
  Fill(options.calibrate, validates);
}

}  // namespace

Model DefaultModel(const data::RawTable& table, const TrainingOptions& options) {
  if (!table.rows.files.empty()) return Model::kCnn;
  if (HasFreeText(table)) return Model::kText;
  if (table.rows.are_images() || table.columns_are_alike || AsksForPictures(options)) {
    return Model::kMlp;
  }
  // Hundreds of columns with no names are an embedding, whose numbers gain nothing from ramps.
  const bool is_embedding =
      table.columns.size() >= kFewestColumnsOfEmbedding && table.columns.front().name.empty();
  const bool is_linear = options.hidden && options.hidden->empty();
  return (is_embedding || is_linear) && !options.members ? Model::kMlp : Model::kEnsemble;
}

TrainingOptions WithDefaults(TrainingOptions options, size_t rows, size_t classes, bool images) {
  const Recipe recipe = images ? ImageRecipe(rows, options.augment) : TableRecipe(rows);
  const bool is_adamw = options.optimizer == train::Optimizer::kAdamW;
  if (options.model == Model::kEnsemble) FillEnsembleDefaults(options, rows, classes);
  if (options.model == Model::kText) FillTextDefaults(options, rows);
  if (options.model == Model::kMlp && is_adamw && !images && recipe.validates &&
      rows < kRowsOfSmallTable && classes <= kFewClasses && !options.hidden) {
    // At the usual rate it overfits within two epochs, and early stopping keeps a noisy network.
    Fill(options.learning_rate, 0.0003);
  }
  Fill(options.hidden, {300});
  Fill(options.schedule, train::Schedule::kCosine);
  Fill(options.members, 1);
  Fill(options.warm_up, 0);
  Fill(options.shift, 0);
  Fill(options.flip, false);
  Fill(options.dropout, recipe.dropout);
  Fill(options.learning_rate, train::DefaultLearningRate(options.optimizer));
  // Whatever the rate, the default decay takes at most a hundredth off the weights in a step.
  const double strongest_decay = 0.01 / *options.learning_rate;
  Fill(options.weight_decay, is_adamw ? std::min(recipe.weight_decay, strongest_decay) : 0);
  Fill(options.batch_size, recipe.batch_size);
  Fill(options.epochs, std::clamp(recipe.steps * recipe.batch_size / rows, recipe.fewest_epochs,
                                  recipe.most_epochs));
  Fill(options.patience, recipe.validates ? 10 : 0);
  Fill(options.calibrate, recipe.validates);
  return options;
}

size_t ValidationRows(const TrainingOptions& options, size_t rows) {
  if (*options.patience == 0 && !*options.calibrate) return 0;
  const size_t of_each_member = std::min(data::ShareOfRows(0.1, rows), kMostValidationRows);
  return std::min(*options.members * of_each_member, rows);
}

}  // namespace neural::workflows
