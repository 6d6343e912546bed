#include "predictions/guess/tags/tag_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "predictions/guess/name_patterns.h"
#include "predictions/labels/tag_list.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

bool IsNamedAsTruth(const ColumnFacts& column) {
  return (column.hints.truth || column.hints.maybe_truth) && !column.hints.prediction &&
         !column.hints.score;
}

bool IsNamedAsTags(const ColumnFacts& column) {
  return IsNamedAsTruth(column) ||
         (!column.hints.prediction && !column.hints.score && IsNamedAsTagList(column));
}

// Of the first set of columns that says around its tags what it holds: scores, else predictions,
// else truths.
ClassTable TagsInNames(const Sample& sample, const Columns& columns) {
  for (const auto hint :
       {&NameHints::score, &NameHints::prediction, &NameHints::truth, &NameHints::maybe_truth}) {
    std::vector<std::string> names;
    for (const ColumnFacts* column : columns) {
      const bool fits = hint == &NameHints::score ? column->holds_fractions()
                                                  : IsIndicator(sample.chunks(), *column);
      if (column->hints.*hint && fits) names.push_back(column->name());
    }
    if (names.size() < 2) continue;
    const auto [prefix, suffix] = CommonAffixes(names);
    if (NameHints::Of(fmt::format("{} {}", prefix, suffix)).*hint)
      return ClassTable(WithoutCommonAffixes(names));
  }
  return {};
}

}  // namespace

bool IsNamedAsTagList(const ColumnFacts& column) {
  constexpr std::array<std::string_view, 9> kWords = {
      "tag", "tags", "labels", "targets", "topics", "categories", "classes", "genres", "intents"};
  const std::vector<std::string> words = OwnWordsOf(column.name());
  return column.hints.truth || std::ranges::find_first_of(words, kWords) != words.end();
}

void HintByWordsAroundTags(Sample& sample) {
  Columns all;
  for (const ColumnFacts& column : sample.columns()) all.push_back(&column);
  const ClassTable tags = TagsInNames(sample, all);
  std::vector<bool> is_hinted(all.size());
  for (const NamePattern& pattern : FindNamePatterns(NamesOf(all), tags)) {
    if (pattern.labels < 2) continue;
    for (const NamePattern::Member& member : pattern.members) {
      if (!member.is_label || is_hinted[member.position]) continue;
      is_hinted[member.position] = true;
      sample.SetHints(*all[member.position], pattern.hints);
    }
  }
}

// A few other values, such as -100, do not count against it: they get an error with their line.
bool IsIndicator(std::span<const Chunk> chunks, const ColumnFacts& facts) {
  if (facts.lists > 0 || facts.is_blank() || facts.has_fractions) return false;
  if (facts.texts == 0 && facts.in_unit_range()) return true;
  size_t flags = 0;
  size_t others = 0;
  ForEachCell(chunks, facts, [&](const Column& column, size_t row) {
    const std::string text = column.Label(row);
    if (!IsMissing(text)) ++(ParseBoolean(text) ? flags : others);
    return flags + others < 200;
  });
  return flags > others;
}

Columns FindTagScores(const Clues& clues) {
  if (!clues.scores.empty()) return clues.scores;
  Columns scores = clues.Free([&](const ColumnFacts& column) {
    if (&column == clues.label || column.is_blank() ||
        (column.hints.other && column.name().find_first_of("_. -") == std::string::npos))
      return false;
    return (column.is_list() || column.is_numeric()) &&
           (column.has_fractions || column.hints.score);
  });
  const auto is_named = [](const ColumnFacts* column) {
    return column->hints.score || column->hints.prediction;
  };
  const bool any_named = std::ranges::any_of(scores, is_named);
  Columns lists = scores;
  std::erase_if(lists, [&](const ColumnFacts* column) {
    return !column->is_list() || (any_named && !is_named(column));
  });
  if (lists.empty()) {
    std::erase_if(scores, [](const ColumnFacts* column) { return column->is_list(); });
    // Not PreferScoreKind, which would drop a tag for a score that is out of range.
    const bool wants_logits = !clues.are_probabilities();
    Prefer(scores, [&](const ColumnFacts& column) { return column.hints.logit == wants_logits; });
    return scores;
  }
  lists = clues.PreferScoreKind(lists);
  if (lists.size() > 1)
    clues.Stop(fmt::format("{} could each be the scores", clues.Describe(lists)),
               "Name one with --scores.", "scores");
  return lists;
}

Columns FindIndicators(const Clues& clues, std::span<const Chunk> chunks, const Columns& scores) {
  return clues.Free(
      [&](const ColumnFacts& column) {
        return !column.hints.prediction && !column.hints.score && IsIndicator(chunks, column) &&
               std::ranges::count(scores, &column) == 0;
      },
      clues.options.labels_file.has_value());
}

Columns FindTagLists(const Clues& clues, const Columns& others, bool named) {
  return clues.Free(
      [&](const ColumnFacts& column) {
        const bool could_list = column.texts + column.lists > 0 || (named && !column.is_blank());
        return could_list && !column.hints.prediction && !column.hints.score &&
               IsNamedAsTags(column) == named && std::ranges::count(others, &column) == 0;
      },
      clues.options.labels_file.has_value());
}

bool HoldsFlags(std::span<const Chunk> chunks, const ColumnFacts& column, size_t count) {
  if (!column.is_list() || column.keyed) return false;
  size_t flags = 0;
  size_t others = 0;
  ForEachCell(chunks, column, [&](const Column& cells, size_t row) {
    // [0, 1, 0] must be flags: a list of tag numbers would not have 0 twice.
    const std::span<const double> items = cells.Items(row);
    const bool repeats = std::ranges::count(items, 0.0) > 1 || std::ranges::count(items, 1.0) > 1;
    flags += items.size() == count && (repeats || count == 2) ? 1 : 0;
    others += items.size() != count && !repeats && !cells.IsBlank(row) ? 1 : 0;
    return true;
  });
  return flags > 0 && (count > 2 ? flags > others : others == 0);
}

bool MostCellsListTags(const Clues& clues, const ColumnFacts& column, const ClassTable& tags) {
  size_t fitting = 0;
  size_t others = 0;
  ForEachCell(clues.sample.chunks(), column, [&](const Column& cells, size_t row) {
    const std::vector<std::string> listed = TagsInCell(cells, row, tags);
    const auto is_tag = [&](const std::string& tag) {
      return tags.FindLoosely(Renamed(tag, clues.options.renames)) >= 0;
    };
    if (!listed.empty()) ++(std::ranges::all_of(listed, is_tag) ? fitting : others);
    return fitting + others < 200;
  });
  return fitting > others;
}

ClassTable TagsNamedIn(const Clues& clues, const ColumnFacts& column, const ClassTable& known) {
  ClassTable tags;
  Dictionary seen;
  ForEachCell(clues.sample.chunks(), column, [&](const Column& cells, size_t row) {
    if (const size_t before = seen.size();
        cells.Code(row) >= 0 &&
        std::cmp_less(seen.Intern(cells.words()[cells.Code(row)]), before)) {
      return true;
    }
    for (const std::string& tag : TagsInCell(cells, row, known)) {
      const std::string name = CanonicalLabel(Renamed(tag, clues.options.renames));
      if (!IsIgnoredLabel(name, clues.options.ignore_labels)) tags.Add(name);
    }
    return tags.size() < kMostClasses / 2;
  });
  return tags;
}

ClassTable TagsThatSettleSeparators(const Clues& clues, const Columns& lists) {
  const auto has_no_mark = [](const Column& cells, size_t row) {
    return cells.Items(row).empty() &&
           cells.Text(row).find_first_of("|;,\t\n[({") == std::string::npos;
  };
  ClassTable names;
  bool has_only_spaces = true;
  for (const ColumnFacts* list : lists) {
    const ClassTable own = TagsNamedIn(clues, *list);
    for (const std::string& name : own.names()) names.Add(name);
    has_only_spaces = has_only_spaces && ForEachCell(clues.sample.chunks(), *list, has_no_mark);
  }
  const auto is_name = [&names](const std::string& word) { return names.FindLoosely(word) >= 0; };
  const auto joins_others = [&](const std::string& name) {
    const std::vector<std::string> words = SplitTags(name, ' ');
    return words.size() > 1 && std::ranges::all_of(words, is_name);
  };
  const bool spaces_part = has_only_spaces && std::ranges::any_of(names.names(), joins_others);
  ClassTable settling;
  for (const std::string& name : names.names()) {
    if (spaces_part) {
      for (const std::string& word : SplitTags(name, ' ')) settling.Add(CanonicalLabel(word));
    } else if (name.find(',') != std::string::npos) {
      settling.Add(name);
    }
  }
  return settling;
}

ClassTable TagsListedIn(const Clues& clues, const ColumnFacts& column) {
  const ClassTable whole = TagsNamedIn(clues, column);
  ClassTable tags = whole;
  for (const std::string& tag : whole.names()) {
    for (const std::string& word : SplitTags(tag, ' ')) tags.Add(CanonicalLabel(word));
  }
  return tags;
}

}  // namespace neural::io
