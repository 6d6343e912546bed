#include "predictions/guess/truth.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/text.h"
#include "neural/core/labels.h"
#include "predictions/guess/name_patterns.h"
#include "predictions/guess/score_cut.h"
#include "read/table/undecided.h"

namespace neural::io {
namespace {

bool HoldsOnlyZeroAndOne(const ColumnFacts& column) {
  return column.texts == 0 && !column.keyed && !column.has_fractions && column.in_unit_range();
}

// Whether each row has a value of its own: a rising count, or a name that does not come twice.
bool LooksLikeRowIds(const Sample& sample, const ColumnFacts& column) {
  if (column.is_list()) return false;
  if (!column.is_numeric()) return sample.HasDistinctWords(column);
  const std::vector<double> numbers = sample.Numbers(column);
  return sample.rows() > 2 &&
         std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

bool IsOneHot(const Clues& clues, const Columns& columns) {
  const auto is_indicator = [](const ColumnFacts* column) {
    return column->is_numeric() && HoldsOnlyZeroAndOne(*column);
  };
  if (columns.size() < 2 || !std::ranges::all_of(columns, is_indicator)) return false;
  // Two columns of 0 and 1 could be two separate truths. They are one-hot only in a file of labels,
  // or if their names share a part, as label_cat and label_dog do.
  const std::vector<std::string> names = NamesOf(columns);
  return (clues.options.labels_file || WithoutCommonAffixes(names) != names) &&
         clues.sample.SumsToOne(columns);
}

bool NamesTruth(const ColumnFacts& column, bool NameHints::* hint) {
  return column.hints.*hint && !column.hints.prediction && !column.hints.score;
}

Columns TruthByName(const Clues& clues, const Columns& columns) {
  for (const auto hint : {&NameHints::truth, &NameHints::maybe_truth, &NameHints::correct}) {
    Columns named = columns;
    std::erase_if(named, [&](const ColumnFacts* column) {
      return !NamesTruth(*column, hint) ||
             !(column->holds_classes() || HoldsOnlyZeroAndOne(*column) ||
               LabelsNameColumns(clues, *column));
    });
    if (!named.empty()) return named;
  }
  return {};
}

Finding<Columns> TruthByValues(const Clues& clues, Columns columns) {
  const Sample& sample = clues.sample;
  const bool apart = clues.options.labels_file.has_value();
  // A file of labels with one column holds nothing else.
  if (apart && columns.size() == 1 && columns.front()->is_list()) return {columns};
  std::erase_if(columns, [](const ColumnFacts* column) {
    return !column->holds_classes() && !HoldsOnlyZeroAndOne(*column);
  });
  if (columns.size() < 2 || (apart && IsOneHot(clues, columns))) return {columns};
  Prefer(columns, [](const ColumnFacts& column) { return !column.hints.other; });
  Prefer(columns, [](const ColumnFacts& column) { return !column.is_blank(); });
  Prefer(columns, [&](const ColumnFacts& column) { return !LooksLikeRowIds(sample, column); });
  // A constant column is no truth: it may be the name of the model, or a score that is always 0.
  Prefer(columns, [&](const ColumnFacts& column) {
    return column.is_list() || !sample.HasFewLabels(column, 1);
  });
  if (columns.size() != 2 || apart || columns[0]->is_list() || columns[1]->is_list())
    return {columns, false};
  // If just one of the two columns follows from the scores, it is the prediction and the other is
  // the truth.
  const Columns scores = clues.Free(std::mem_fn(&ColumnFacts::holds_fractions));
  const LabelColumn first = sample.Labels(*columns[0]);
  const LabelColumn second = sample.Labels(*columns[1]);
  const bool first_follows = FollowsFromScores(sample, scores, first);
  if (first_follows != FollowsFromScores(sample, scores, second))
    return {{columns[first_follows ? 1 : 0]}, false};
  if (first == second) columns.pop_back();
  return {columns, false};
}

[[noreturn]] void FailNoTruth(const Clues& clues, const Columns& columns) {
  const Table& table =
      clues.options.labels_file ? clues.sample.first().labels : clues.sample.first().table;
  for (const ColumnFacts* column : columns) {
    const bool is_named =
        NamesTruth(*column, &NameHints::truth) || NamesTruth(*column, &NameHints::maybe_truth);
    if (!column->holds_fractions() || (!is_named && columns.size() > 1)) continue;
    // A later word would make codes of them.
    throw Undecided(
        clues.sample.DescribeFraction(*column) + " is no class, so no column holds the truth.",
        "Round soft labels to classes. If the truth is another column, name it with --label.",
        "label");
  }
  const std::string cause = fmt::format("{}: no column holds the truth.", table.source);
  const std::string remedy =
      fmt::format("Name its column with --label, or its file with --labels. {}",
                  table.has_names ? "The columns are " + ListOfNames(NamesOf(columns), 30) + "."
                                  : "The columns have no names, and count from 1.");
  if (table.is_sparse) throw Undecided(cause, remedy, "label");
  throw Error(cause, remedy, "label");
}

// Of columns that say the same: the one in words if the model's output has these words too, as
// predictions or in the names of its scores, and else one in numbers.
const ColumnFacts* BestSpelled(const Clues& clues, Columns same) {
  const Sample& sample = clues.sample;
  Columns all =
      clues.Free([&](const ColumnFacts& column) { return std::ranges::count(same, &column) == 0; });
  all.insert(all.end(), clues.scores.begin(), clues.scores.end());
  if (clues.prediction != nullptr) all.push_back(clues.prediction);
  std::vector<std::string> words = NamesOf(all);
  words.insert(words.end(), clues.given_classes.begin(), clues.given_classes.end());
  const size_t classes = sample.Labels(*same.front()).classes.size();
  for (const ColumnFacts* column : all) {
    std::vector<std::string> more;
    if (column->keyed) more = sample.Keys(*column);
    if (column->texts > 0 && sample.HasFewLabels(*column, 2 * classes + 2))
      more = sample.Labels(*column).classes.names();
    words.insert(words.end(), more.begin(), more.end());
  }
  for (const ColumnFacts* column : same) {
    if (column->texts > 0 && !FindNamePatterns(words, sample.Labels(*column).classes).empty())
      return column;
  }
  Prefer(same, [](const ColumnFacts& column) { return column.texts == 0; });
  return same.front();
}

Finding<Columns> GuessTruth(const Clues& clues) {
  const bool apart = clues.options.labels_file.has_value();
  const bool is_required = clues.options.truth == Truth::kRequired;
  const Columns columns = clues.Free([](const ColumnFacts&) { return true; }, apart);
  Finding<Columns> truth = {TruthByName(clues, columns)};
  if (truth.value.empty() && (apart || (!clues.has_names && is_required)))
    truth = TruthByValues(clues, columns);
  if (truth.value.size() > 1 && !IsOneHot(clues, truth.value)) {
    if (clues.prediction != nullptr) PreferSameModel(truth.value, *clues.prediction);
    if (truth.value.size() == 1) return truth;
    // Later rows may tell them apart.
    if (SayTheSame(clues.sample, truth.value)) return {{BestSpelled(clues, truth.value)}, false};
    clues.Stop(fmt::format("{} could each be the truth", clues.Describe(truth.value)),
               fmt::format("Say which, as in --label {}.{}", Quoted(truth.value.front()->name()),
                           AdviceIfTags(truth.value)),
               "label");
  }
  if (truth.value.empty() && (is_required || (apart && !columns.empty())))
    FailNoTruth(clues, columns);
  return truth;
}

void ReadLabels(const Clues& clues, FoundTruth& truth) {
  const ColumnFacts& column = *truth.columns.front();
  truth.labels = clues.sample.Labels(column);
  // Neither a label that is left out nor one that fits no class says anything of the classes.
  std::vector<bool> is_ignored;
  for (const std::string& name : truth.labels.classes.names())
    is_ignored.push_back(name == kOtherLabel || IsIgnoredLabel(name, clues.options.ignore_labels));
  if (std::ranges::count(is_ignored, true) > 0) {
    for (const int32_t label : truth.labels.rows)
      truth.ignored.push_back(label >= 0 && is_ignored[label]);
    truth.labels = clues.sample.Labels(column, truth.ignored);
  }
  const std::string described = clues.Describe(truth.columns);
  truth.clause =
      column.ref.in_label_file() ? "the truth is in " + described : described + " is the truth";
}

void ReadOneHotLabels(const Clues& clues, FoundTruth& truth) {
  const ColumnFacts& first = *truth.columns.front();
  std::vector<std::string>& classes = truth.one_hot_classes;
  if (!first.is_list() && first.ref.TableIn(clues.sample.first()).has_names) {
    classes = WithoutCommonAffixes(NamesOf(truth.columns));
  } else {
    const size_t count = first.is_list() ? first.longest_list : truth.columns.size();
    for (size_t i = 0; i < count; ++i) classes.push_back(std::to_string(i));
  }
  truth.labels.classes = ClassTable(classes);
  if (truth.labels.classes.size() < classes.size()) {
    clues.Stop(fmt::format("two of {} stand for the same class", clues.Describe(truth.columns)),
               "Rename one of them.");
  }
  truth.labels.rows = clues.sample.Winners(truth.columns);
  truth.clause = "the truth is one-hot in " + clues.Describe(truth.columns);
}

}  // namespace

bool LabelsNameColumns(const Clues& clues, const ColumnFacts& column) {
  const Columns scores = clues.Free([](const ColumnFacts& other) { return other.hints.score; });
  if (scores.size() < 2 || !clues.sample.HasFewLabels(column, scores.size())) return false;
  const ClassTable labels = clues.sample.Labels(column).classes;
  const std::vector<NamePattern> patterns = FindNamePatterns(NamesOf(scores), labels);
  return !patterns.empty() && patterns.front().labels == labels.size();
}

bool NamesAnswerKey(const ColumnFacts& column) {
  return std::ranges::any_of(OwnWordsOf(column.name()), [](const std::string& word) {
    return word == "answer" || word == "solution" || word == "annotation";
  });
}

bool SaysRightOrWrong(const Clues& clues, const ColumnFacts& column) {
  const NameHints& hints = column.hints;
  return hints.correct && !hints.truth && !hints.maybe_truth && column.holds_classes() &&
         std::ranges::all_of(
             clues.sample.Labels(column).classes.names(),
             [](const std::string& label) { return ParseBoolean(label).has_value(); });
}

std::string AdviceIfTags(const Columns& columns) {
  const auto is_flag = [](const ColumnFacts* column) { return HoldsOnlyZeroAndOne(*column); };
  return std::ranges::all_of(columns, is_flag) ? " If each is a tag, give --multilabel." : "";
}

bool SayTheSame(const Sample& sample, const Columns& columns) {
  const auto has_few = [&](const ColumnFacts* column) {
    return column->holds_classes() && sample.HasFewLabels(*column, sample.rows() - 1);
  };
  if (columns.size() < 2 || !std::ranges::all_of(columns, has_few)) return false;
  const LabelColumn first = sample.Labels(*columns.front());
  return std::ranges::all_of(std::span(columns).subspan(1), [&](const ColumnFacts* column) {
    const LabelColumn other = sample.Labels(*column);
    // Classes are numbered in order of first sight, so those that map one to one get one number.
    if (first.rows != other.rows) return false;
    // Columns of 0 and 1 that are each other's opposite map one to one too, as do 0, 1 and 1, 2.
    for (size_t i = 0; i < other.classes.size(); ++i) {
      const int32_t namesake = first.classes.FindLoosely(other.classes.names()[i]);
      if (namesake >= 0 && std::cmp_not_equal(namesake, i)) return false;
    }
    return first.classes.size() > 1;
  });
}

TruthColumns FoundTruth::Refs() const {
  TruthColumns refs{.one_hot_classes = one_hot_classes, .renames = renames};
  for (const ColumnFacts* column : columns) refs.columns.push_back(column->ref);
  return refs;
}

Finding<FoundTruth> FindTruth(const Clues& clues) {
  bool is_settled = true;
  FoundTruth truth{.renames = clues.options.renames};
  if (clues.label != nullptr) {
    truth.columns = {clues.label};
  } else if (clues.options.truth != Truth::kUnused) {
    truth.columns = Adopt(GuessTruth(clues), is_settled);
  }
  if (truth.columns.empty()) {
    truth.labels.rows.assign(clues.sample.rows(), -1);
  } else if (truth.columns.size() > 1 ||
             (truth.columns[0]->is_list() && !LabelsNameColumns(clues, *truth.columns[0]))) {
    ReadOneHotLabels(clues, truth);
  } else {
    ReadLabels(clues, truth);
    // NA and None count as missing so far. A later label such as "cat" would make them classes.
    is_settled &= !std::ranges::all_of(truth.labels.classes.names(), IsMissing);
  }
  return {std::move(truth), is_settled};
}

}  // namespace neural::io
