#include "core/os/host_name.h"

#include <unistd.h>

#include <array>

namespace neural {

std::string HostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace neural
