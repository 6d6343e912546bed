// Whether there is a score for each class, and which is whose.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/text.h"
#include "io/layout/name_patterns.h"
#include "io/layout/recogniser.h"

namespace neural::io {
namespace {

constexpr const char* kNameTheClasses =
    "List the classes in the order of the scores, as in --classes cat,dog.";

Columns ColumnsOf(const NamePattern& pattern, const Columns& candidates) {
  Columns columns;
  for (const NamePattern::Member& member : pattern.members) {
    columns.push_back(candidates[member.position]);
  }
  return columns;
}

// A bare name says nothing of its column, so its siblings are just those that stand next to it.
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

// The pattern less a few siblings at either end, the fewest first, and last of all without any.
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

// Whether exchanging the classes of columns would make clearly more answers right.
bool SwapWouldGain(std::span<const int32_t> winners, std::span<const int32_t> labels,
                   std::span<const int32_t> column_of_label) {
  std::map<std::pair<int32_t, int32_t>, int64_t> confusion;
  for (size_t row = 0; row < winners.size(); ++row) {
    if (winners[row] >= 0 && labels[row] >= 0)
      ++confusion[{column_of_label[labels[row]], winners[row]}];
  }
  const auto count = [&confusion](int32_t label, int32_t winner) {
    const auto found = confusion.find({label, winner});
    return found == confusion.end() ? 0 : found->second;
  };
  int64_t all_right = 0;
  int64_t gain = 0;
  for (const auto& [cell, rows] : confusion) {
    const auto [a, b] = cell;
    if (a == b) all_right += rows;
    const int64_t right = count(a, a) + count(b, b);
    const int64_t swapped = count(a, b) + count(b, a);
    const bool beyond_chance =
        static_cast<double>(swapped - right) > 3 * std::sqrt(swapped + right);
    if (swapped > 3 * right || beyond_chance) gain += rows;
  }
  return gain > 1 && 10 * gain > all_right;
}

}  // namespace

bool Recogniser::FindScorePerClass() {
  const Columns candidates =
      !flagged_scores_.empty()
          ? flagged_scores_
          : Free([](const ColumnFacts& column) { return column.is_numeric(); });
  // Flags come first: with both, they say all.
  const bool all_given = flagged_scores_.size() > 1 && !given_classes_.empty();
  return (!all_given && has_names_ && FindNamedScoreColumns(candidates)) || FindScoreList() ||
         FindScoreColumnsByPosition();
}

bool Recogniser::FindNamedScoreColumns(const Columns& candidates) {
  ClassTable known = labels_.classes;
  for (const std::string& name : given_classes_) known.Add(name);
  if (options_.positive && known.FindLoosely(*options_.positive) < 0) known.Add(*options_.positive);
  std::vector<NamePattern> patterns = FindNamePatterns(NamesOf(candidates), known);
  std::erase_if(patterns,
                [&](NamePattern& pattern) { return !SelectSiblings(pattern, candidates); });
  if (patterns.empty()) return false;

  // Patterns as good as the best, and on other columns, are its rivals.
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
  const Columns chosen = PreferScoreKind(leaders);
  if (chosen.size() > 1) {
    Stop(fmt::format("{} each begin a set of scores", Describe(chosen)),
         "Name one set with --scores.");
  }
  const NamePattern& pattern =
      patterns[std::ranges::find(leaders, chosen.front()) - leaders.begin()];
  if (pattern.members.size() == 1) {
    named_score_ = chosen.front();
    named_score_class_ = pattern.members.front().class_name;
    return false;
  }
  const Columns scores = ColumnsOf(pattern, candidates);
  UseScores(scores, ScoreForm::kColumns, scores.size());
  if (flagged_scores_.empty()) roles_.score_affixes = {pattern.prefix, pattern.suffix};
  NameClasses(pattern.ClassNames(), scores);
  return true;
}

// Leaves in the pattern the columns that are scores, and returns whether it is one of scores at
// all.
bool Recogniser::SelectSiblings(NamePattern& pattern, const Columns& candidates) {
  if (!flagged_scores_.empty()) return pattern.members.size() == candidates.size();
  const bool probabilities = options_.score_kind == ScoreKind::kProbability;
  if (pattern.is_bare()) KeepNeighbours(pattern, candidates, probabilities);
  const auto sums_to_one = [&](const NamePattern& some) {
    return sample_.SumsToOne(ColumnsOf(some, candidates));
  };
  bool complete = sums_to_one(pattern);
  const bool has_siblings = pattern.labels < pattern.members.size();
  if (!complete && has_siblings) {
    // A column such as p_value may look like a sibling, and spoil the sum.
    std::vector<NamePattern> smaller = SmallerPatterns(pattern);
    const auto whole = std::ranges::find_if(smaller, sums_to_one);
    complete = whole != smaller.end();
    if (complete) {
      pattern = std::move(*whole);
    } else if (pattern.is_bare() && pattern.labels == 1 && labels_.classes.size() > 1) {
      pattern = std::move(smaller.back());
    }
    roles_.is_settled &= !probabilities;
  }
  const Columns columns = ColumnsOf(pattern, candidates);
  const bool scores = std::ranges::all_of(
      columns, [this](const ColumnFacts* column) { return CouldBeScore(*column); });
  if (pattern.speaks_of_scores()) return scores || pattern.hints.score;
  if (has_siblings || !complete) roles_.is_settled = false;
  if (pattern.is_bare()) return scores && (columns.size() > 1 || !ParseNumber(columns[0]->name()));
  // Names such as x0 and x1 may be those of features.
  const bool fractions = std::ranges::any_of(columns, &ColumnFacts::has_fractions);
  const bool no_rival = Free([](const ColumnFacts& column) {
                          return column.hints.score || column.hints.prediction;
                        }).empty();
  return columns.size() > 1 && scores && fractions && !pattern.prefix.starts_with("top") &&
         (complete || (no_rival && pattern.labels == labels_.classes.size()));
}

bool Recogniser::FindScoreList() {
  Columns lists = flagged_scores_;
  if (lists.empty()) {
    lists = Free([](const ColumnFacts& column) {
      return column.is_list() && (column.hints.score || column.hints.prediction);
    });
  }
  // A list under another name may be a box or an embedding.
  const auto is_score = [](const ColumnFacts& column) { return column.hints.score; };
  if (lists.empty() && Free(is_score).empty()) {
    const bool alone = Free([](const ColumnFacts& column) {
                         return column.hints.prediction || column.holds_fractions();
                       }).empty();
    lists = Free([&](const ColumnFacts& column) {
      return column.is_list() && !column.hints.other && (alone || sample_.SumsToOne({&column}));
    });
  }
  if (lists.empty() || !lists.front()->is_list()) return false;
  if (flagged_scores_.empty()) lists = PreferScoreKind(lists);
  if (lists.size() > 1) {
    Stop(fmt::format("{} could each be the scores", Describe(lists)), "Name one with --scores.");
  }
  if (lists.front()->keyed) {
    UseScoreMap(*lists.front());
  } else {
    UseScores(lists, ScoreForm::kList, sample_.UsualListLength(*lists.front()));
    NameClassesByPosition(lists);
  }
  return true;
}

void Recogniser::UseScoreMap(const ColumnFacts& map) {
  std::vector<std::string> keys = sample_.Keys(map);
  if (map.longest_list == 1 || sample_.UsualListLength(map) < keys.size()) {
    classes_ = labels_.classes;
    JoinPredictedClasses(keys);
    UseScores({&map}, ScoreForm::kTopEntry, 1);
    ReadAsConfidence(map);
    return;
  }
  roles_.is_settled &= options_.score_kind != ScoreKind::kProbability || sample_.SumsToOne({&map});
  // Rows may list their entries in any order, such as the best first.
  std::ranges::sort(keys, NaturalLess);
  std::vector<std::string> classes;
  const std::vector<NamePattern> patterns = FindNamePatterns(keys, labels_.classes);
  if (!patterns.empty() && patterns.front().members.size() == keys.size()) {
    classes = patterns.front().ClassNames();
  } else {
    for (const std::string& key : keys) classes.push_back(CanonicalLabel(key));
  }
  // Keys have no order for --classes to go by, so where it lists the same classes it gives one.
  const ClassTable given(given_classes_);
  std::vector<std::string> ordered(keys.size());
  for (size_t i = 0; i < keys.size() && given.size() == keys.size(); ++i) {
    if (const int32_t place = given.FindLoosely(classes[i]); place >= 0) ordered[place] = keys[i];
  }
  roles_.score_keys = std::ranges::find(ordered, "") == ordered.end() ? ordered : keys;
  UseScores({&map}, ScoreForm::kMap, keys.size());
  NameClasses(std::move(classes), {&map});
}

bool Recogniser::FindScoreColumnsByPosition() {
  Columns scores = flagged_scores_;
  if (scores.empty()) {
    scores = PreferScoreKind(Free([this](const ColumnFacts& column) {
      return CouldBeScore(column) && !column.hints.other &&
             (column.hints.score || (column.hints.prediction && column.has_fractions));
    }));
    if (scores.empty()) {
      scores = Free([](const ColumnFacts& column) {
        return !column.hints.other && column.is_numeric() &&
               (column.has_fractions ||
                (column.numbers > 0 && column.highest == 0 && column.lowest == 0));
      });
    }
    if (scores.size() < 2) return false;
    // Otherwise they may as well be the scores of several models.
    const bool all_logits =
        std::ranges::all_of(scores, [](const ColumnFacts* column) { return column->hints.logit; });
    const bool nameless =
        !has_names_ && std::ranges::count_if(scores, &ColumnFacts::has_fractions) > 1;
    if (!nameless && !all_logits && given_classes_.size() != scores.size() &&
        !sample_.SumsToOne(scores)) {
      return false;
    }
    roles_.is_settled &= !has_names_ && Free([](const ColumnFacts& column) {
                                          return column.is_numeric() && !column.has_fractions;
                                        }).empty();
  }
  if (scores.size() < 2) return false;
  UseScores(scores, ScoreForm::kColumns, scores.size());
  NameClassesByPosition(scores);
  return true;
}

void Recogniser::NameClasses(std::vector<std::string> classes, const Columns& scores) {
  if (!given_classes_.empty()) classes = given_classes_;
  if (classes.size() != roles_.score_count) {
    Stop(fmt::format("there are {} scores in a row, but {} classes are listed", roles_.score_count,
                     classes.size()),
         "--classes needs a class for each score. For labels with no score there is --open-set.");
  }
  if (ClassTable(classes).size() < classes.size()) {
    Stop(fmt::format("two of {} name the same class", Describe(scores)), kNameTheClasses);
  }
  clauses_.push_back(fmt::format("{} {} the classes {}", Describe(scores),
                                 scores.size() == 1 ? "scores" : "score",
                                 ListOfNames(classes, kMostNamesInNote)));
  roles_.layout = Layout::kScorePerClass;
  roles_.classes_are_ordered = true;
  roles_.other_labels = options_.open_set ? OtherLabels::kAdded : OtherLabels::kRefused;
  roles_.loose_labels = true;
  roles_.indexed_labels = AreAllWords(given_classes_);
  roles_.classes = std::move(classes);
}

void Recogniser::NameClassesByPosition(const Columns& scores) {
  const size_t count = roles_.score_count;
  std::vector<std::string> classes = labels_.classes.names();
  const bool indices = std::ranges::all_of(
      classes, [](const std::string& label) { return std::ranges::all_of(label, IsDigit); });
  if (!given_classes_.empty() || indices) {
    classes.clear();
    for (size_t i = 0; i < count; ++i) classes.push_back(std::to_string(i));
  } else if (roles_.one_hot_classes.empty()) {
    roles_.is_settled = false;
    if (classes.size() == 1 && count == 2 && ParseBoolean(classes[0])) {
      classes.push_back(OppositeOf(classes[0]));
    }
    std::ranges::sort(classes, NaturalLess);
  }
  if (given_classes_.empty() && classes.size() != count) {
    Stop(fmt::format("the {} scores in a row name no class, and the labels are {}", count,
                     ListOfNames(classes)),
         kNameTheClasses + std::string(" For labels with no score there is --open-set."));
  }
  // Label 2 is the third of a list beyond doubt. Any other order is a guess, which must bear out.
  if (given_classes_.empty() && (!indices || (has_names_ && scores.size() > 1))) {
    const ClassTable order(classes);
    std::vector<int32_t> columns;
    for (const std::string& label : labels_.classes.names())
      columns.push_back(order.FindLoosely(label));
    roles_.is_settled = false;
    if (std::ranges::find(columns, -1) == columns.end() &&
        SwapWouldGain(sample_.Winners(scores), labels_.rows, columns)) {
      Stop(fmt::format("the scores name no class, and do not seem to be in the order {}",
                       ListOfNames(classes)),
           kNameTheClasses);
    }
  }
  NameClasses(std::move(classes), scores);
  clauses_.back() += ", by position";
}

}  // namespace neural::io
