#include "core/keep_inputs.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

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

void RefuseToReplace(const std::string& output, const std::vector<std::string>& inputs,
                     const OutputKind& kind) {
  RefuseToReplace(output, inputs);
  std::error_code absent;
  // A stream such as /dev/stdout is added to, whatever file is behind it.
  if (output.starts_with("/dev/") || !std::filesystem::is_regular_file(output, absent)) return;
  if (!kind.extension.empty() && Lowercase(output).ends_with(kind.extension)) return;
  constexpr size_t kLookedAt = 32;
  std::string start(kLookedAt, '\0');
  std::ifstream file(output, std::ios::binary);
  start.resize(file.read(start.data(), kLookedAt).gcount());
  // A file of less than a line, as mktemp or touch leave, is safe to replace.
  const bool is_placeholder =
      file.is_open() && start.size() < 8 && start.find('\n') == std::string::npos;
  if (is_placeholder || start.starts_with(kind.beginning)) return;
  throw Error(
      fmt::format("{} is not {}, and would be replaced by one.", Printable(output), kind.what),
      "If it is an input, put a name for the output before it. Otherwise delete it, or write to "
      "another path.");
}

}  // namespace neural
