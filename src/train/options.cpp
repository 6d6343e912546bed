#include "neural/train/options.h"

#include <array>

#include "core/enum_names.h"

namespace neural::train {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 3> kOptimizerNames = {"sgd", "momentum", "adamw"};
constexpr std::array<double, 3> kDefaultLearningRates = {0.2, 0.05, 0.003};
constexpr std::array<std::string_view, 3> kScheduleNames = {"constant", "step", "cosine"};

}  // namespace

std::string_view Name(Optimizer optimizer) {
  return kOptimizerNames.at(static_cast<size_t>(optimizer));
}

std::string_view Name(Schedule schedule) {
  return kScheduleNames.at(static_cast<size_t>(schedule));
}

Optimizer ParseOptimizer(std::string_view name) {
  return ParseEnum<Optimizer>(name, kOptimizerNames, "optimizer");
}

Schedule ParseSchedule(std::string_view name) {
  return ParseEnum<Schedule>(name, kScheduleNames, "schedule");
}

double DefaultLearningRate(Optimizer optimizer) {
  return kDefaultLearningRates.at(static_cast<size_t>(optimizer));
}

}  // namespace neural::train
