#pragma once

#include <string>
#include <vector>

namespace neural {

// Throws Error where writing `output` would replace one of `inputs`, under any name.
void RefuseToReplace(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace neural
