#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/sparse.h"
#include "text/key_table.h"
#include "text/vocabulary.h"
#include "text/words.h"

namespace neural::text {

// Turns one text after another into features, and keeps its memory between them.
//
// A known n-gram has the value (1 + ln count) * rarity, and others are dropped. Those of words and
// those of characters are then each scaled to the length 1 / sqrt(2).
class NgramWeigher {
 public:
  // The vocabulary must outlive it. It makes room for the words of about so many texts.
  explicit NgramWeigher(const Vocabulary& vocabulary, size_t texts = 1);

  // In the order in which they first occur. Valid until the next call.
  std::span<const kernels::Term> Weigh(std::string_view text);

 private:
  // Where a word lies in `spellings_`, and the known n-grams of its characters in `pieces_`.
  struct MetWord {
    uint32_t spelling = 0;
    uint32_t bytes = 0;
    uint32_t first_piece = 0;
    uint32_t pieces = 0;
  };

  void LookUp(std::span<const uint64_t> keys);
  void AddPiecesOf(std::string_view word, uint64_t key);
  void AddTerms();

  const Vocabulary& vocabulary_;
  WordSplitter splitter_;
  std::vector<uint64_t> word_keys_;
  std::vector<uint64_t> piece_keys_;
  std::vector<Vocabulary::Entry> known_;  // The text's n-grams of one kind, repeats included.
  std::vector<uint8_t> counts_;           // By index; all 0 between calls.
  std::vector<kernels::Term> terms_;

  // Most words come again and again, and their many pieces are looked up once.
  KeyTable<MetWord> met_;
  size_t room_to_meet_ = met_.room();
  std::string spellings_;
  std::vector<Vocabulary::Entry> pieces_;
};

}  // namespace neural::text
