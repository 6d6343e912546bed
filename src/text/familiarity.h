#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "text/vocabulary.h"
#include "text/words.h"

// Whether a text is written like those of training. A model may be very sure of a text in another
// language, or of gibberish, for no better reason than that one class is the commonest.
namespace neural::text {

enum class Familiarity {
  kEmpty,    // It has nothing but spaces and ASCII's punctuation.
  kStrange,  // Over a quarter of its words are new, and too few of its n-grams are known.
  kFamiliar,
};

// Judges one text after another, and keeps its memory between them.
class FamiliarityJudge {
 public:
  // The vocabulary must outlive it.
  FamiliarityJudge(const Vocabulary& vocabulary, double least_known_share)
      : vocabulary_(vocabulary), least_known_share_(least_known_share) {}

  Familiarity Judge(std::string_view text);

 private:
  const Vocabulary& vocabulary_;
  double least_known_share_;
  WordSplitter splitter_;
  std::vector<uint64_t> keys_;
};

// A share of known n-grams that next to no new text of this kind falls under. `texts` are those
// that the vocabulary was counted in.
double LeastKnownShare(const Vocabulary& vocabulary, std::span<const std::string_view> texts);

// Whether a text would be judged kEmpty.
bool SaysNothing(std::string_view text);

}  // namespace neural::text
