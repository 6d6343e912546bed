#include "core/keep_inputs.h"

#include <filesystem>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural {

void RefuseToReplace(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(output, absent)) return;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(input, output, absent)) {
      throw Error(Printable(input) + " is an input, and the output would replace it.",
                  "Write to another path.");
    }
  }
}

}  // namespace neural
