#include "workflows/training/plan/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <functional>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

#include "core/enum_names.h"
#include "core/stored_errors.h"
#include "core/text.h"
#include "core/whole_number.h"

namespace neural::workflows {
namespace {

// In the order of Model.
constexpr std::array<std::string_view, 4> kModelNames = {"mlp", "cnn", "ensemble", "text"};

// The flags that an earlier release did not record, each with the value that it worked with.
constexpr auto kLaterSettings = std::to_array<std::pair<const char*, const char*>>({
    {"--model", "mlp"},
    {"--blocks", ""},
    {"--warm-up", "0"},
    {"--shift", "0"},
    {"--flip", "off"},
    {"--members", "1"},
    {"--independent", "on"},
    {"--use", ""},
});

std::string FlagOfKey(std::string key) {
  if (key == "learning_rate") return "--lr";
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

std::string AsTyped(const report::Json& value) {
  if (value.is_null()) return kUnsetSetting;
  if (value.is_boolean()) return value.get<bool>() ? "on" : "off";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array()) {
    std::vector<std::string> items;
    for (const report::Json& item : value) items.push_back(AsTyped(item));
    return fmt::format("{}", fmt::join(items, ","));
  }
  return value.is_number_float() ? fmt::to_string(value.get<double>()) : value.dump();
}

template <typename Number>
Number SettingAsNumber(const std::string& text) {
  if constexpr (std::floating_point<Number>) {  // libc++'s from_chars reads only integers.
    if (const auto number = WholeTextAsNumber(text)) return static_cast<Number>(*number);
  } else {
    if (const auto number = WholeTextAsInteger<Number>(text)) return *number;
  }
  throw Damaged(Quoted(text) + " is no number");
}

std::vector<std::string> SettingAsList(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

std::vector<size_t> SettingAsWidths(const std::string& text) {
  std::vector<size_t> widths;
  for (const std::string& item : SettingAsList(text))
    widths.push_back(SettingAsNumber<size_t>(item));
  return widths;
}

}  // namespace

std::string_view Name(Model model) { return kModelNames.at(static_cast<size_t>(model)); }

Model ParseModel(std::string_view name) { return ParseEnum<Model>(name, kModelNames, "model"); }

report::Json TrainingOptionsJson(const TrainingOptions& options) {
  const auto or_null = [](const std::optional<std::string>& text) {
    return text ? report::Json(*text) : report::Json();
  };
  report::Json all = {{"model", Name(*options.model)},
                      {"encoder", or_null(options.encoder)},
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
                      {"holdout", *options.holdout},
                      {"seed", options.seed},
                      {"group", or_null(options.group)},
                      {"time", or_null(options.time)},
                      {"independent", options.independent},
                      {"use", options.use},
                      {"other", or_null(options.other)}};
  if (options.model != Model::kText) return all;
  for (const char* unused : {"hidden", "activation", "optimizer", "learning_rate", "weight_decay",
                             "schedule", "warm_up", "batch_size"}) {
    all[unused] = nullptr;
  }
  return all;
}

RunSettings SettingsOf(const TrainingOptions& options) {
  const report::Json all = TrainingOptionsJson(options);
  RunSettings settings;
  for (const auto& item : all.items()) settings[FlagOfKey(item.key())] = AsTyped(item.value());
  return settings;
}

RunSettings WithLaterSettings(RunSettings stored) {
  stored.insert(kLaterSettings.begin(), kLaterSettings.end());
  return stored;
}

TrainingOptions WithDefaultsOfRun(TrainingOptions options, const RunSettings& settings) {
  const auto fill = [&settings](auto& option, const char* flag, const auto& parse) {
    const auto found = settings.find(flag);
    if (!option && found != settings.end() && found->second != kUnsetSetting) {
      option = parse(found->second);
    }
  };
  const auto as_switch = [](const std::string& text) { return text == "on"; };
  fill(options.model, "--model", ParseModel);
  fill(options.members, "--members", SettingAsNumber<size_t>);
  fill(options.hidden, "--hidden", SettingAsWidths);
  fill(options.dropout, "--dropout", SettingAsNumber<double>);
  fill(options.learning_rate, "--lr", SettingAsNumber<double>);
  fill(options.weight_decay, "--weight-decay", SettingAsNumber<double>);
  fill(options.schedule, "--schedule", train::ParseSchedule);
  fill(options.warm_up, "--warm-up", SettingAsNumber<double>);
  fill(options.epochs, "--epochs", SettingAsNumber<size_t>);
  fill(options.batch_size, "--batch-size", SettingAsNumber<size_t>);
  fill(options.shift, "--shift", SettingAsNumber<size_t>);
  fill(options.flip, "--flip", as_switch);
  fill(options.patience, "--patience", SettingAsNumber<size_t>);
  fill(options.calibrate, "--calibrate", as_switch);
  fill(options.holdout, "--holdout", SettingAsNumber<double>);
  fill(options.encoder, "--encoder", std::identity());
  fill(options.group, "--group", std::identity());
  fill(options.time, "--time", std::identity());
  fill(options.other, "--other", std::identity());
  if (options.blocks.empty() && !settings.at("--blocks").empty()) {
    options.blocks = nn::ParseBlocks(settings.at("--blocks"));
  }
  if (options.use.empty()) options.use = SettingAsList(settings.at("--use"));
  options.independent = options.independent || as_switch(settings.at("--independent"));
  return options;
}

}  // namespace neural::workflows
