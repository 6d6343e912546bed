#include "read/table/column_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "neural/core/error.h"
#include "read/table/cell.h"

namespace neural::io {
namespace {

struct HintWords {
  bool NameHints::* hint;
  std::string_view words;  // Each between spaces.
};

constexpr std::array<HintWords, 10> kHintWords = {{
    {&NameHints::truth,
     " label labels target targets truth true actual actuals obs observed gold gt reference "
     "references expected "},
    {&NameHints::maybe_truth, " y class classes outcome category "},
    {&NameHints::correct, " correct "},
    {&NameHints::prediction,
     " pred preds predict predicted prediction predictions assigned scored hat guess output "
     "outputs argmax "},
    {&NameHints::score, " score scores likelihood "},
    {&NameHints::probability,
     " p prob probs proba probas probability probabilities softmax posterior pyx logp "},
    {&NameHints::confidence, " conf confidence confidences certainty "},
    {&NameHints::logit, " logit logits margin "},
    {&NameHints::other,
     " id idx index unnamed rownames weight weights loss entropy threshold fold time latency "},
    // These only help to take apart a name that is written as one word.
    {nullptr, " ground is test val value name max top log "},
}};

const HintWords* FindHintWord(std::string_view word) {
  const std::string padded = " " + std::string(word) + " ";
  const auto* found = std::ranges::find_if(kHintWords, [&](const HintWords& entry) {
    return entry.words.find(padded) != std::string_view::npos;
  });
  return found == kHintWords.end() ? nullptr : found;
}

// Takes a known word, or two run together as in "truelabel" and "ypred".
void AddHints(std::string_view word, NameHints& hints) {
  constexpr size_t kLongestPair = 26;
  const auto add = [&hints](const HintWords* entry) {
    if (entry->hint != nullptr) hints.*entry->hint = true;
  };
  if (word.size() > kLongestPair || word.find(' ') != std::string_view::npos) return;
  if (const HintWords* whole = FindHintWord(word)) {
    add(whole);
    return;
  }
  for (size_t cut = 1; cut + 1 < word.size(); ++cut) {
    if (cut == 1 && word.front() != 'y') continue;
    const HintWords* first = FindHintWord(word.substr(0, cut));
    const HintWords* second = first == nullptr ? nullptr : FindHintWord(word.substr(cut));
    if (second == nullptr) continue;
    add(first);
    add(second);
    return;
  }
}

enum class LetterKind { kLower, kUpper, kDigit, kPunctuation };

LetterKind KindOfLetter(char letter) {
  if (IsDigit(letter)) return LetterKind::kDigit;
  if (letter >= 'A' && letter <= 'Z') return LetterKind::kUpper;
  const bool other_script = static_cast<unsigned char>(letter) >= 0x80;
  return other_script || (letter >= 'a' && letter <= 'z') ? LetterKind::kLower
                                                          : LetterKind::kPunctuation;
}

}  // namespace

NameHints NameHints::Of(std::string_view name) {
  // Longer text is a sentence, in which such words mean nothing.
  name = name.substr(0, 200);
  NameHints hints;
  const std::vector<size_t> cuts = WordBoundaries(name);
  for (size_t i = 1; i < cuts.size(); ++i) {
    const std::string_view word = name.substr(cuts[i - 1], cuts[i] - cuts[i - 1]);
    if (KindOfLetter(word.front()) < LetterKind::kDigit) AddHints(Lowercase(word), hints);
  }
  hints.score = hints.score || hints.probability || hints.confidence || hints.logit;
  return hints;
}

std::string NameKey(std::string_view name) { return Lowercase(Normalised(Trimmed(name))); }

bool HasName(std::span<const std::string> names, std::string_view name) {
  return std::ranges::find(names, NameKey(name), NameKey) != names.end();
}

std::vector<size_t> MatchName(std::span<const std::string> names, std::string_view wanted) {
  std::vector<size_t> found;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == wanted) found.push_back(i);
  }
  if (!found.empty()) return found;
  const std::string key = NameKey(wanted);
  for (size_t i = 0; i < names.size(); ++i) {
    if (NameKey(names[i]) == key) found.push_back(i);
  }
  for (size_t i = 0; i < names.size() && found.empty(); ++i) {
    if (std::to_string(i + 1) == key) found.push_back(i);
  }
  return found;
}

std::optional<size_t> FindName(std::span<const std::string> names, std::string_view wanted,
                               std::string_view source) {
  const std::vector<size_t> found = MatchName(names, wanted);
  if (found.size() > 1) {
    throw Error(fmt::format("{}: {} columns are named {}.", source, found.size(), Quoted(wanted)),
                "Give each column a name of its own.");
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

size_t RequireName(std::span<const std::string> names, std::string_view wanted,
                   std::string_view source, std::string_view flag) {
  if (const auto found = FindName(names, wanted, source)) return *found;
  FailNoColumn(names, wanted, source, flag);
}

void FailNoColumn(std::span<const std::string> names, std::string_view wanted,
                  std::string_view source, std::string_view flag) {
  throw Error(fmt::format("{} has no column {}, which {} names.", source, Quoted(wanted), flag),
              fmt::format("Its columns are {}.", ListOfNames(names, 30)),
              flag.substr(std::min(flag.find_first_not_of('-'), flag.size())));
}

std::vector<std::string> OwnWordsOf(std::string_view name) {
  std::vector<std::string> words;
  const std::vector<size_t> cuts = WordBoundaries(name.substr(0, 200));
  for (size_t i = 1; i < cuts.size(); ++i) {
    std::string word = Lowercase(name.substr(cuts[i - 1], cuts[i] - cuts[i - 1]));
    const bool is_known = NameHints::Of(word).any() || FindHintWord(word) != nullptr;
    if (KindOfLetter(word.front()) != LetterKind::kPunctuation && !is_known)
      words.push_back(std::move(word));
  }
  return words;
}

std::vector<size_t> WordBoundaries(std::string_view name) {
  std::vector<size_t> cuts = {0};
  for (size_t i = 1; i < name.size(); ++i) {
    const LetterKind before = KindOfLetter(name[i - 1]);
    const LetterKind after = KindOfLetter(name[i]);
    const bool capitalised = before == LetterKind::kUpper && after == LetterKind::kLower;
    if ((before != after && !capitalised) || after == LetterKind::kPunctuation) cuts.push_back(i);
  }
  if (!name.empty()) cuts.push_back(name.size());
  return cuts;
}

bool NamesClassList(std::string_view name) {
  const std::string lower = Lowercase(name);
  return lower == "classes" || lower == "classes_" || lower == "class_names" ||
         lower == "label_names" || lower == "target_names";
}

}  // namespace neural::io
