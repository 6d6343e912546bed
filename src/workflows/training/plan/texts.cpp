#include "workflows/training/plan/texts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "text/training/trainer.h"

namespace neural::workflows {
namespace {

// Enough epochs are run to go through about so many rows, within the limits.
constexpr size_t kRowsOfTextRun = 19'200;
constexpr size_t kFewestTextEpochs = 6;
constexpr size_t kMostTextEpochs = 30;

constexpr size_t kFewestRowsToValidateTexts = 100;

void CheckTextOptions(const TrainingOptions& options) {
  const TrainingOptions unset;
  const auto flags = std::to_array<std::pair<bool, const char*>>({
      {options.hidden.has_value(), "--hidden"},
      {options.activation != unset.activation, "--activation"},
      {options.optimizer != unset.optimizer, "--optimizer"},
      {options.learning_rate.has_value(), "--lr"},
      {options.weight_decay.has_value(), "--weight-decay"},
      {options.schedule.has_value(), "--schedule"},
      {options.warm_up.has_value(), "--warm-up"},
      {options.batch_size.has_value(), "--batch-size"},
      {options.patience.value_or(0) > 0, "--patience"},
      {options.members.value_or(1) != 1, "--members"},
  });
  for (const auto& [is_given, flag] : flags) {
    if (!is_given) continue;
    throw Error(
        fmt::format("The table has free text, and the model for that takes no {}.", flag),
        fmt::format("Leave out {}. The model takes --epochs, --dropout and --balance.", flag),
        "epochs");
  }
  if (options.epochs == 0U)
    throw Error("Training takes at least one epoch.", "Raise --epochs.", "epochs");
  if (const double dropout = options.dropout.value_or(0); !(dropout >= 0 && dropout < 1)) {
    throw Error(fmt::format("--dropout is a share from 0 to below 1, not {}.", dropout), {},
                "dropout");
  }
}

}  // namespace

bool HasFreeText(const data::RawTable& table) {
  return std::ranges::any_of(table.columns, &data::RawColumn::is_free_text);
}

void SettleTexts(data::RawTable& table, const TrainingFiles& files, const TrainingOptions& options,
                 const Progress& progress) {
  if (options.model == Model::kText) {
    if (HasFreeText(table)) return CheckTextOptions(options);
    throw Error("The text model needs a column of free text, and none was found.",
                "Name the column with --text.", "text");
  }
  if (!files.text.empty()) {
    throw Error(fmt::format("The model \"{}\" cannot read free text.", Name(*options.model)),
                "Leave out --model or --text.", "model");
  }
  for (data::RawColumn& column : table.columns) {
    if (!std::exchange(column.is_free_text, false)) continue;
    progress.Note(
        fmt::format("Warning: column {} holds free text, whose words only the text model reads.\n"
                    "The model \"{}\" takes each whole text for a category.",
                    Quoted(column.name), Name(*options.model)));
  }
}

void FillTextDefaults(TrainingOptions& options, size_t rows) {
  const size_t epochs = (kRowsOfTextRun + rows - 1) / rows;
  options.epochs = options.epochs.value_or(std::clamp(epochs, kFewestTextEpochs, kMostTextEpochs));
  options.dropout = options.dropout.value_or(text::TrainerOptions().dropout);
  options.patience = 0;
  options.calibrate = options.calibrate.value_or(rows >= kFewestRowsToValidateTexts);
}

}  // namespace neural::workflows
