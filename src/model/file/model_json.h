#pragma once

#include <optional>

#include "core/stored_json.h"
#include "neural/data/encoder.h"
#include "neural/nn/decision.h"
#include "neural/policy/policy.h"

// Parts of a model's description. The readers are for use within ReadJson.
namespace neural::formats {

Json ImageShapeJson(data::ImageShape shape);
data::ImageShape ReadImageShape(const Json& stored);

Json EncoderJson(const data::Encoder& encoder);
data::Encoder ReadEncoder(const Json& stored);

Json DecisionJson(const std::optional<nn::Decision>& decision);
std::optional<nn::Decision> ReadDecision(const Json& stored);

// The object of a policy file, or null for none.
Json PolicyJson(const policy::Policy* policy);

}  // namespace neural::formats
