#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace neural::io {

// What the words of a column's name suggest. Its values have the last word.
struct NameHints {
  bool truth = false;        // label, target, actual
  bool maybe_truth = false;  // y, class
  bool correct = false;      // correct
  bool prediction = false;   // pred, assigned
  bool score = false;        // p, probability, score; also set by the next three
  bool probability = false;
  bool confidence = false;
  bool logit = false;
  bool other = false;  // id, weight, loss: a number, but neither a class nor a score

  static NameHints Of(std::string_view name);

  bool any() const { return truth || maybe_truth || correct || prediction || score || other; }
};

// The offsets at which a name may be cut, its two ends included: around punctuation, between
// letters and digits, and before a capital.
std::vector<size_t> WordBoundaries(std::string_view name);

// Whether a column or array of this name lists the classes rather than holding rows.
bool NamesClassList(std::string_view name);

}  // namespace neural::io
