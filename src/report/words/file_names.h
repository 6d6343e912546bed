#pragma once

#include <string>
#include <vector>

namespace neural::report {

// The paths less the folders that they all lie in. A page is sent on, so it names the files but
// not where they lie.
std::vector<std::string> WithoutCommonFolder(std::vector<std::string> paths);

}  // namespace neural::report
