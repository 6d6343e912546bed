#include "read/files/row_order.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

constexpr size_t kMostKeyColumns = 4;

bool AreSameIds(std::string_view left, std::string_view right) {
  return left == right || IdKey(left) == IdKey(right);
}

bool HoldsFractions(const Column& column) {
  return std::ranges::any_of(column.numbers(),
                             [](double number) { return number > std::floor(number); });
}

bool HasDistinctCells(const Column& column) {
  Dictionary seen;
  for (size_t row = 0; row < column.rows(); ++row) {
    if (column.IsBlank(row) || std::cmp_not_equal(seen.Intern(column.Text(row)), row)) return false;
  }
  return column.rows() > 1 && !column.has_lists();
}

// A data frame's index, as pandas and R save it.
bool NamesIndex(std::string_view name) {
  const std::string key = NameKey(name);
  return key.empty() || key == "index" || key.starts_with("unnamed") || key.starts_with("__index");
}

// What a column's first rows show.
struct KeyTraits {
  bool counts = true;  // 0, 1, 2 or 1, 2, 3, which says nothing of the rows.
  bool has_words = false;
  bool has_fractions = false;

  explicit KeyTraits(const TextColumn& keys) {
    for (size_t row = 0; row < std::min<size_t>(keys.rows(), 1000); ++row) {
      const std::optional<double> number = WholeTextAsNumber(keys[row]);
      counts = counts && number == static_cast<double>(row) + (keys[0] == "0" ? 0 : 1);
      has_words = has_words || !number;
      has_fractions = has_fractions || (number && *number != std::floor(*number));
    }
  }
};

// Looks at the rows where the two columns differ, and returns the share of those values of `ours`
// that `theirs` has in some other row. Near 1 means shuffled rows; 1 if no row differs.
double ShareMoved(const TextColumn& ours, const TextColumn& theirs) {
  constexpr size_t kMostLookedFor = 1000;
  Dictionary differing;
  for (size_t row = 0; row < std::min(ours.rows(), theirs.rows()); ++row) {
    if (!AreSameIds(ours[row], theirs[row])) differing.Intern(IdKey(ours[row]));
    if (differing.size() == kMostLookedFor) break;
  }
  if (differing.size() == 0) return 1;
  double found = 0;
  for (size_t row = 0; row < theirs.rows(); ++row)
    found += differing.Find(IdKey(theirs[row])) >= 0 ? 1 : 0;
  return found / static_cast<double>(differing.size());
}

bool MustAgree(const TextColumn& ours, const TextColumn& theirs, bool may_differ) {
  const bool same_name = NameKey(ours.name()) == NameKey(theirs.name());
  if (same_name && NamesRowId(ours.name())) return true;
  const KeyTraits our(ours);
  const KeyTraits their(theirs);
  const bool is_index = NamesIndex(ours.name());
  if (our.counts && their.counts && (is_index || !same_name)) return false;
  // These may differ for the same row: one file may have rounded a fraction, or renumbered its
  // index.
  const bool is_weak = our.has_fractions || (is_index && (our.counts || their.counts));
  if (same_name && !may_differ && !is_weak) return true;
  const auto is_id = [](const TextColumn& keys) {
    return NamesIndex(keys.name()) || NamesRowId(keys.name());
  };
  const bool alike =
      same_name || (our.has_words && their.has_words) || (is_id(ours) && is_id(theirs));
  return alike && ShareMoved(ours, theirs) >= 0.9;
}

}  // namespace

bool NamesRowId(std::string_view name) {
  const std::vector<size_t> cuts = WordBoundaries(name);
  if (name.empty() || Lowercase(name.substr(cuts[cuts.size() - 2])) != "id") return false;
  return !NameHints::Of(name.substr(0, name.size() - 2)).any();
}

std::vector<const Column*> KeyColumnsOf(const Table& table) {
  std::vector<const Column*> keys;
  const auto add = [&](const auto& test) {
    for (const Column& column : table.columns) {
      if (keys.size() == kMostKeyColumns || column.rows() < table.rows()) continue;
      const NameHints hints = NameHints::Of(column.name);
      if (!hints.names_role() && test(column)) keys.push_back(&column);
    }
  };
  if (!table.has_names) return keys;
  add([](const Column& column) { return NamesRowId(column.name); });
  add([](const Column& column) {
    return !NamesRowId(column.name) && !HoldsFractions(column) && HasDistinctCells(column);
  });
  if (keys.empty()) add(HasDistinctCells);
  return keys;
}

std::vector<KeyPair> PairKeyColumns(std::span<const TextColumn> ours,
                                    std::span<const TextColumn> theirs, bool may_differ) {
  std::vector<KeyPair> pairs;
  for (size_t i = 0; i < ours.size(); ++i) {
    for (size_t j = 0; j < theirs.size(); ++j) {
      if (MustAgree(ours[i], theirs[j], may_differ)) pairs.push_back({i, j});
    }
  }
  return pairs;
}

void RequireSameKeys(const TextColumn& ours, const PlaceOfRow& our_place, const TextColumn& theirs,
                     const PlaceOfRow& their_place) {
  for (size_t row = 0; row < std::min(ours.rows(), theirs.rows()); ++row) {
    if (AreSameIds(ours[row], theirs[row])) continue;
    const bool same_name = !ours.name().empty() && NameKey(ours.name()) == NameKey(theirs.name());
    throw Error(
        fmt::format("{}, column {} is {}, but in {} it is {}: the rows are not the same, or not in "
                    "the same order.",
                    our_place(row), ours.name().empty() ? "\"\"" : Printable(ours.name()),
                    Quoted(ours[row]), their_place(row), Quoted(theirs[row])),
        same_name ? fmt::format("Match them with --id {}. If the column means something else in "
                                "one file, rename it.",
                                Quoted(ours.name()))
                  : "Give that column one name in both files, and match the rows by it with --id.",
        "id");
  }
}

}  // namespace neural::io
