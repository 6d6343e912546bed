#include "workflows/training/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace neural::workflows {
namespace {

std::string FlagOfKey(std::string key) {
  if (key == "learning_rate") return "--lr";
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

std::string AsTyped(const report::Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "on" : "off";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array()) return fmt::format("{}", fmt::join(value.get<std::vector<size_t>>(), ","));
  return value.is_number_float() ? fmt::to_string(value.get<double>()) : value.dump();
}

}  // namespace

report::Json TrainingOptionsJson(const TrainingOptions& options) {
  return {{"hidden", options.hidden},
          {"activation", nn::Name(options.activation)},
          {"dropout", *options.dropout},
          {"optimizer", train::Name(options.optimizer)},
          {"learning_rate", *options.learning_rate},
          {"weight_decay", *options.weight_decay},
          {"schedule", train::Name(options.schedule)},
          {"epochs", *options.epochs},
          {"batch_size", *options.batch_size},
          {"balance", options.balance},
          {"augment", options.augment},
          {"patience", *options.patience},
          {"calibrate", *options.calibrate},
          {"holdout", options.holdout},
          {"seed", options.seed}};
}

std::map<std::string, std::string> SettingsOf(const TrainingOptions& options) {
  const report::Json all = TrainingOptionsJson(options);
  std::map<std::string, std::string> settings;
  for (const auto& item : all.items()) settings[FlagOfKey(item.key())] = AsTyped(item.value());
  return settings;
}

}  // namespace neural::workflows
