#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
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

  bool names_role() const { return truth || maybe_truth || correct || prediction || score; }
  bool any() const { return names_role() || other; }
};

// Names are the same when their keys are: letter case and Unicode's normal forms do not count.
std::string NameKey(std::string_view name);

// Whether one of `names` has the key of `name`.
bool HasName(std::span<const std::string> names, std::string_view name);

// The columns that a user may mean by `wanted`: those of that very name; failing that, of the same
// key; failing that, the one at that position, counted from 1.
std::vector<size_t> MatchName(std::span<const std::string> names, std::string_view wanted);

// The one such column. Both throw Error where there are several, and RequireName where there is
// none. `source` is the file, and `flag` what named the column.
std::optional<size_t> FindName(std::span<const std::string> names, std::string_view wanted,
                               std::string_view source);
size_t RequireName(std::span<const std::string> names, std::string_view wanted,
                   std::string_view source, std::string_view flag);
[[noreturn]] void FailNoColumn(std::span<const std::string> names, std::string_view wanted,
                               std::string_view source, std::string_view flag);

// The words of a name that suggest no role, in lower case: "lr" for lr_pred and lr_proba.
std::vector<std::string> OwnWordsOf(std::string_view name);

// The offsets at which a name may be cut, its two ends included: around punctuation, between
// letters and digits, and before a capital.
std::vector<size_t> WordBoundaries(std::string_view name);

// Whether a column or array of this name lists the classes rather than holding rows.
bool NamesClassList(std::string_view name);

}  // namespace neural::io
