#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

namespace neural::workflows {

// The greetings and sign-offs of some texts, such as "hi there" and "sent from my phone": a few
// words with which many of them begin or end. A text is the hashes of its words.
class StockPhrases {
 public:
  explicit StockPhrases(std::span<const std::vector<uint64_t>> texts);

  // What the text says between them.
  std::span<const uint64_t> Inside(std::span<const uint64_t> words) const;

 private:
  std::unordered_set<uint64_t> common_;
};

}  // namespace neural::workflows
