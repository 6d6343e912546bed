#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace neural {

// How the name of one of Label Studio's annotators begins, as a labeller.
inline constexpr std::string_view kAnnotatorMark = "Label Studio ";

// One answer for a row that may have several.
struct Vote {
  std::string label;
  std::string labeller;
  bool counts = true;
};

// A vote for the label that over half of the counting votes give, if there is one.
std::optional<size_t> WinningVote(std::span<const Vote> votes);

}  // namespace neural
