#pragma once

#include <string>

namespace neural {

// What this machine is called on its network.
std::string HostName();

}  // namespace neural
