#include "workflows/training/plan/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "core/enum_names.h"

namespace neural::workflows {
namespace {

// In the order of Model.
constexpr std::array<std::string_view, 3> kModelNames = {"mlp", "cnn", "ensemble"};

// The flags that version 1 of a checkpoint does not know, each with the value that it implies.
constexpr auto kLaterSettings = std::to_array<std::pair<const char*, const char*>>({
    {"--model", "mlp"},
    {"--blocks", ""},
    {"--warm-up", "0"},
    {"--shift", "0"},
    {"--flip", "off"},
    {"--members", "1"},
    {"--weight", "unset"},
});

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

std::string_view Name(Model model) { return kModelNames.at(static_cast<size_t>(model)); }

Model ParseModel(std::string_view name) { return ParseEnum<Model>(name, kModelNames, "model"); }

report::Json TrainingOptionsJson(const TrainingOptions& options) {
  return {{"model", Name(*options.model)},
          {"members", *options.members},
          {"blocks", nn::ToText(options.blocks)},
          {"hidden", *options.hidden},
          {"activation", nn::Name(options.activation)},
          {"dropout", *options.dropout},
          {"optimizer", train::Name(options.optimizer)},
          {"learning_rate", *options.learning_rate},
          {"weight_decay", *options.weight_decay},
          {"schedule", train::Name(*options.schedule)},
          {"warm_up", *options.warm_up},
          {"epochs", *options.epochs},
          {"batch_size", *options.batch_size},
          {"balance", options.balance},
          {"augment", options.augment},
          {"shift", *options.shift},
          {"flip", *options.flip},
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

std::string SettingOf(const std::map<std::string, std::string>& settings, const std::string& name) {
  if (settings.contains(name)) return settings.at(name);
  for (const auto& [flag, implied] : kLaterSettings) {
    if (name == flag) return implied;
  }
  return "unset";
}

}  // namespace neural::workflows
