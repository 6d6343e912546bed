#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/stored_json.h"
#include "neural/policy/policy.h"

// The policy in a model's description.
namespace neural::formats {

// The object of a policy file, or null for none.
Json PolicyJson(const policy::Policy* policy);

// Versions 1 and 2 have a `decision` beside the policy or in its place, which becomes a policy
// here. For use within ReadJson.
std::optional<policy::Policy> ReadPolicy(const Json& description,
                                         const std::vector<std::string>& classes);

}  // namespace neural::formats
