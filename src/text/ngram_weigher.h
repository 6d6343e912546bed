#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/sparse.h"
#include "text/vocabulary.h"
#include "text/words.h"

namespace neural::text {

// Turns one text after another into features, and keeps its memory between them.
//
// A known n-gram has the value (1 + ln count) * rarity, and others are dropped. Those of words and
// those of characters are then each scaled to the length 1 / sqrt(2).
class NgramWeigher {
 public:
  // The vocabulary must outlive it.
  explicit NgramWeigher(const Vocabulary& vocabulary);

  // In the order in which they first occur. Valid until the next call.
  std::span<const kernels::Term> Weigh(std::string_view text);

 private:
  void AddKeys();

  const Vocabulary& vocabulary_;
  WordSplitter splitter_;
  std::vector<uint64_t> keys_;
  std::vector<uint8_t> counts_;  // By index; all 0 between calls.
  std::vector<kernels::Term> terms_;
};

}  // namespace neural::text
