#pragma once

#include <nlohmann/json.hpp>

#include "neural/core/predictions.h"

// The part `scores` of a policy file.
namespace neural::policy {

nlohmann::ordered_json ScoresJson(const PredictionSchema& scores);
PredictionSchema ReadScores(const nlohmann::json& stored);

}  // namespace neural::policy
