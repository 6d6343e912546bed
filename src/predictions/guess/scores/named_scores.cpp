#include "predictions/guess/scores/named_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/text.h"

namespace neural::io {
namespace {

Columns ColumnsOf(const NamePattern& pattern, const Columns& candidates) {
  Columns columns;
  for (const NamePattern::Member& member : pattern.members) {
    columns.push_back(candidates[member.position]);
  }
  return columns;
}

// Where a column is just called "cat", any column could be a class that no row has. Only those that
// stand next to the known classes are taken for such: in "obs,age,ash,elm,oak", with the label
// "elm", these are ash and oak, and age only if its numbers could be scores.
void KeepNeighbours(NamePattern& pattern, const Columns& candidates, bool probabilities) {
  std::vector<NamePattern::Member>& members = pattern.members;
  const auto is_number = [](const NamePattern::Member& member) {
    return ParseNumber(member.class_name).has_value();
  };
  const bool numbered = std::ranges::all_of(members, [&](const NamePattern::Member& member) {
    return !member.is_label || is_number(member);
  });
  std::erase_if(members, [&](const NamePattern::Member& member) {
    const ColumnFacts& column = *candidates[member.position];
    if (member.is_label || (numbered && is_number(member))) return false;
    return numbered || column.hints.any() ||
           !(probabilities ? column.in_unit_range() : column.has_fractions);
  });
  if (numbered) return;
  const auto touch = [&](size_t left) {
    return candidates[members[left].position] + 1 == candidates[members[left + 1].position];
  };
  size_t first = 0;
  size_t last = members.size() - 1;
  while (!members[first].is_label) ++first;
  while (!members[last].is_label) --last;
  while (first > 0 && touch(first - 1)) --first;
  while (last + 1 < members.size() && touch(last)) ++last;
  members.resize(last + 1);
  members.erase(members.begin(), members.begin() + static_cast<ptrdiff_t>(first));
}

// A sibling is a column that fits the pattern but names no label, such as p_value beside p_cat and
// p_dog. Returns the pattern with a few of them dropped at either end, the fewest first, and last
// with all of them dropped.
std::vector<NamePattern> SmallerPatterns(const NamePattern& pattern) {
  constexpr size_t kMostDropped = 4;
  const auto is_sibling = [](const NamePattern::Member& member) { return !member.is_label; };
  const std::span<const NamePattern::Member> all = pattern.members;
  std::vector<NamePattern> smaller;
  for (size_t dropped = 1; dropped <= kMostDropped && dropped < all.size(); ++dropped) {
    for (size_t front = 0; front <= dropped; ++front) {
      if (!std::ranges::all_of(all.first(front), is_sibling) ||
          !std::ranges::all_of(all.last(dropped - front), is_sibling)) {
        continue;
      }
      const auto kept = all.subspan(front, all.size() - dropped);
      smaller.emplace_back(pattern).members.assign(kept.begin(), kept.end());
    }
  }
  std::erase_if(smaller.emplace_back(pattern).members, is_sibling);
  return smaller;
}

// Whether columns that have a class in their name are scores, rather than features such as x0 and
// x1 or the answers of several models.
bool AreScores(const Clues& clues, const FoundTruth& truth, const NamePattern& pattern,
               const Columns& columns, bool sum_to_one) {
  const bool could_be = std::ranges::all_of(
      columns, [&](const ColumnFacts* column) { return clues.CouldBeScore(*column); });
  const bool fractions = std::ranges::any_of(columns, &ColumnFacts::has_fractions);
  if (pattern.speaks_of_scores())
    return pattern.hints.score || (could_be && (fractions || sum_to_one));
  if (pattern.is_bare())
    return could_be && (columns.size() > 1 || !ParseNumber(columns[0]->name()));
  const bool no_rival = clues
                            .Free([](const ColumnFacts& column) {
                              return column.hints.score || column.hints.prediction;
                            })
                            .empty();
  return columns.size() > 1 && could_be && fractions && !pattern.prefix.starts_with("top") &&
         (sum_to_one || (no_rival && pattern.labels == truth.labels.classes.size()));
}

// The pattern with just the columns that are scores, or nothing if it is not one of scores.
Finding<std::optional<NamePattern>> SelectScores(const Clues& clues, const FoundTruth& truth,
                                                 const Columns& candidates, NamePattern pattern) {
  if (!clues.scores.empty()) {
    return {pattern.members.size() == candidates.size() ? std::optional(pattern) : std::nullopt};
  }
  if (pattern.is_bare()) KeepNeighbours(pattern, candidates, clues.are_probabilities());
  const auto sums_to_one = [&](const NamePattern& some) {
    return clues.sample.SumsToOne(ColumnsOf(some, candidates));
  };
  bool complete = sums_to_one(pattern);
  const bool has_siblings = pattern.labels < pattern.members.size();
  bool is_settled = true;
  if (!complete && has_siblings) {
    // A column such as p_value may look like a sibling, and spoil the sum.
    std::vector<NamePattern> smaller = SmallerPatterns(pattern);
    const auto whole = std::ranges::find_if(smaller, sums_to_one);
    complete = whole != smaller.end();
    if (complete) {
      pattern = std::move(*whole);
    } else if (pattern.is_bare() && pattern.labels == 1 && truth.labels.classes.size() > 1) {
      pattern = std::move(smaller.back());
    }
    is_settled = !clues.are_probabilities();
  }
  const bool are_scores =
      AreScores(clues, truth, pattern, ColumnsOf(pattern, candidates), complete);
  is_settled &= pattern.speaks_of_scores() ? are_scores : complete && !has_siblings;
  return {are_scores ? std::optional(std::move(pattern)) : std::nullopt, is_settled};
}

// Where two sets of columns fit equally well, such as logit_cat,logit_dog and p_cat,p_dog, picks
// the set whose kind of score the flags ask for.
NamePattern ChooseAmongRivals(const Clues& clues, const Columns& candidates,
                              std::vector<NamePattern> patterns) {
  Columns leaders;
  std::vector<bool> claimed(candidates.size());
  const NamePattern best = patterns.front();
  std::erase_if(patterns, [&](const NamePattern& pattern) {
    const auto is_claimed = [&](const NamePattern::Member& member) {
      return claimed[member.position];
    };
    if (pattern.labels < best.labels || pattern.members.size() < best.members.size() ||
        (best.hints.score && !pattern.hints.score) ||
        std::ranges::any_of(pattern.members, is_claimed)) {
      return true;
    }
    for (const NamePattern::Member& member : pattern.members) claimed[member.position] = true;
    leaders.push_back(candidates[pattern.members.front().position]);
    return false;
  });
  Columns chosen = clues.PreferScoreKind(leaders);
  if (clues.prediction != nullptr) PreferSameModel(chosen, *clues.prediction);
  if (chosen.size() > 1) {
    clues.Stop(fmt::format("{} each begin a set of scores", clues.Describe(chosen)),
               "Name one set with --scores.", "scores");
  }
  return std::move(patterns[std::ranges::find(leaders, chosen.front()) - leaders.begin()]);
}

}  // namespace

Finding<std::optional<NamedScores>> FindNamedScores(const Clues& clues, const FoundTruth& truth) {
  const Columns candidates =
      clues.scores.empty() ? clues.Free(std::mem_fn(&ColumnFacts::is_numeric)) : clues.scores;
  ClassTable known = truth.labels.classes;
  for (const std::string& name : clues.given_classes) known.Add(name);
  const std::optional<std::string>& positive = clues.options.positive;
  if (positive && known.FindLoosely(*positive) < 0) known.Add(*positive);

  bool is_settled = true;
  std::vector<NamePattern> patterns;
  for (NamePattern& pattern : FindNamePatterns(NamesOf(candidates), known)) {
    auto selected = Adopt(SelectScores(clues, truth, candidates, std::move(pattern)), is_settled);
    if (selected) patterns.push_back(std::move(*selected));
  }
  if (patterns.empty()) return {std::nullopt, is_settled};
  NamePattern pattern = ChooseAmongRivals(clues, candidates, std::move(patterns));
  return {NamedScores{ColumnsOf(pattern, candidates), pattern}, is_settled};
}

}  // namespace neural::io
