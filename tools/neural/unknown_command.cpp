#include "unknown_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text.h"

namespace neural::cli {
namespace {

// The letters to add, drop or change to turn one into the other.
size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> edits(to.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (const char letter : from) {
    size_t before = edits[0]++;
    for (size_t i = 1; i <= to.size(); ++i) {
      const size_t changed = before + (letter == to[i - 1] ? 0 : 1);
      before = std::exchange(edits[i], std::min({changed, edits[i] + 1, edits[i - 1] + 1}));
    }
  }
  return edits.back();
}

}  // namespace

std::string UnknownCommandMessage(const std::string& word, std::span<const std::string> commands) {
  const std::string typed = Lowercase(word);
  const auto distance = [&](const std::string& command) {
    const bool begins_alike = typed.starts_with(command) || command.starts_with(typed);
    return begins_alike ? 0 : EditDistance(typed, command);  // As "evaluate" and "pred" do.
  };
  const std::string& nearest = *std::ranges::min_element(commands, {}, distance);
  const bool is_near = !typed.empty() && 2 * distance(nearest) <= nearest.size();
  return fmt::format("Unknown command {}.{}\nThe commands are {}. See neural --help.", Quoted(word),
                     is_near ? fmt::format(" Did you mean \"{}\"?", nearest) : "",
                     fmt::join(commands, ", "));
}

}  // namespace neural::cli
