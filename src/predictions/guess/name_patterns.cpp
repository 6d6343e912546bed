#include "predictions/guess/name_patterns.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "read/table/cell.h"

namespace neural::io {
namespace {

constexpr size_t kMostAffixWords = 8;
constexpr size_t kMostPatterns = 16;

bool IsWordLetter(char letter) {
  return IsDigit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool BeginsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

// The bytes that the first `characters` of the name take. Lowercase keeps only the characters.
size_t BytesOfFirst(size_t characters, std::string_view name) {
  size_t at = 0;
  for (; at < name.size(); ++at) {
    if (BeginsCharacter(name[at]) && characters-- == 0) break;
  }
  return at;
}

size_t Characters(std::string_view text) { return std::ranges::count_if(text, BeginsCharacter); }

// The pattern of p0 is not that of "pred" or "p_value".
bool EndsItsPrefix(std::string_view name, std::string_view prefix) {
  if (prefix.empty() || !IsWordLetter(prefix.back())) return true;
  const size_t end = BytesOfFirst(Characters(prefix), name);
  return IsWordLetter(name[end]) && std::ranges::binary_search(WordBoundaries(name), end);
}

void FindMembers(std::span<const std::string> names, const ClassTable& labels,
                 NamePattern& pattern) {
  std::vector<int32_t> found(names.size(), -1);
  std::vector<size_t> claims(labels.size());
  for (size_t i = 0; i < names.size(); ++i) {
    const std::optional<std::string_view> middle =
        Between(names[i], pattern.prefix, pattern.suffix);
    if (!middle || !EndsItsPrefix(names[i], pattern.prefix)) continue;
    pattern.members.push_back({i, Normalised(labels.Find(*middle) >= 0 ? std::string(*middle)
                                                                       : CanonicalLabel(*middle))});
    found[i] = labels.FindLoosely(pattern.members.back().class_name);
    if (found[i] >= 0) ++claims[found[i]];
  }
  for (NamePattern::Member& member : pattern.members) {
    const int32_t label = found[member.position];
    if (label < 0) continue;
    // Beside p_a, the column p_A is a class of its own.
    member.is_label = claims[label] == 1 || labels.Find(member.class_name) == label;
    if (!member.is_label) continue;
    member.class_name = labels.names()[label];
    ++pattern.labels;
  }
}

}  // namespace

bool NamePattern::speaks_of_scores() const {
  if (!hints.score && !hints.prediction) return false;
  const size_t last = prefix.find_last_not_of("_-. ");
  if (last == std::string::npos || !ParseNumber(members.front().class_name)) return true;
  // A number may count models or ranks, as in top1_prob.
  const std::string_view words = std::string_view(prefix).substr(0, last + 1);
  const std::vector<size_t> cuts = WordBoundaries(words);
  return !IsWordLetter(words.back()) || NameHints::Of(words.substr(cuts[cuts.size() - 2])).any();
}

std::vector<std::string> NamePattern::ClassNames() const {
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.class_name);
  return names;
}

std::vector<NamePattern> FindNamePatterns(std::span<const std::string> names,
                                          const ClassTable& labels) {
  std::map<std::pair<std::string, std::string>, size_t> votes;
  for (const std::string_view name : names) {
    const std::vector<size_t> cuts = WordBoundaries(name);
    for (size_t begin = 0; begin < std::min(cuts.size(), kMostAffixWords); ++begin) {
      for (size_t end = cuts.size() - 1; end > begin && end + kMostAffixWords >= cuts.size();
           --end) {
        if (labels.FindLoosely(name.substr(cuts[begin], cuts[end] - cuts[begin])) < 0) continue;
        ++votes[{Lowercase(name.substr(0, cuts[begin])), Lowercase(name.substr(cuts[end]))}];
      }
    }
  }
  std::vector<NamePattern> patterns;
  for (const auto& [affixes, count] : votes) {
    const NameHints hints = NameHints::Of(affixes.first + " " + affixes.second);
    if (!hints.other) patterns.push_back({affixes.first, affixes.second, hints, {}, count});
  }
  const auto rank = [](const NamePattern& pattern) {
    const auto length = static_cast<ptrdiff_t>(pattern.prefix.size() + pattern.suffix.size());
    return std::tuple(pattern.labels, pattern.hints.score, pattern.members.size(), -length);
  };
  std::ranges::stable_sort(patterns, std::greater(), rank);
  patterns.resize(std::min(patterns.size(), kMostPatterns));
  for (NamePattern& pattern : patterns) {
    pattern.labels = 0;
    FindMembers(names, labels, pattern);
  }
  std::erase_if(patterns, [](const NamePattern& pattern) { return pattern.labels == 0; });
  std::ranges::stable_sort(patterns, std::greater(), rank);
  return patterns;
}

std::optional<std::string_view> Between(std::string_view name, std::string_view prefix,
                                        std::string_view suffix) {
  const std::string lower = Lowercase(name);
  if (!lower.starts_with(prefix) || !lower.ends_with(suffix)) return std::nullopt;
  const size_t begin = BytesOfFirst(Characters(prefix), name);
  const size_t end = BytesOfFirst(Characters(name) - Characters(suffix), name);
  if (begin >= end) return std::nullopt;
  return name.substr(begin, end - begin);
}

std::pair<std::string, std::string> CommonAffixes(std::span<const std::string> names) {
  const std::string& first = names.front();
  std::string prefix;
  std::string suffix;
  const auto all_have = [&names](std::string_view start, std::string_view end) {
    return std::ranges::all_of(
        names, [&](const std::string& name) { return Between(name, start, end).has_value(); });
  };
  const std::vector<size_t> cuts = WordBoundaries(names.front().substr(0, 200));
  for (const size_t cut : cuts) {
    const std::string start = Lowercase(first.substr(0, cut));
    if (all_have(start, "")) prefix = start;
  }
  for (const size_t cut : std::views::reverse(cuts)) {
    const std::string end = Lowercase(first.substr(cut));
    if (all_have(prefix, end)) suffix = end;
  }
  return {prefix, suffix};
}

std::vector<std::string> WithoutCommonAffixes(std::vector<std::string> names) {
  const auto [prefix, suffix] = CommonAffixes(names);
  for (std::string& name : names)
    name = CanonicalLabel(Between(name, prefix, suffix).value_or(name));
  return names;
}

}  // namespace neural::io
