// Which column is the truth.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "core/text.h"
#include "io/layout/name_patterns.h"
#include "io/layout/recogniser.h"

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

template <typename Test>
void DropUnlessAll(Columns& columns, const Test& test) {
  if (!std::ranges::all_of(columns, test)) std::erase_if(columns, test);
}

}  // namespace

void Recogniser::FindTruth() {
  const bool apart = options_.labels_file.has_value();
  if (const ColumnFacts* flagged = Flagged(options_.label, "--label", apart)) {
    UseTruth({flagged});
    return;
  }
  Columns columns;
  std::ranges::copy_if(free_, std::back_inserter(columns), [apart](const ColumnFacts* column) {
    return column->ref.in_label_file() == apart;
  });
  const Table& table = apart ? sample_.first().labels : sample_.first().predictions;
  Columns truth = TruthByName(columns);
  if (truth.empty() && (apart || !has_names_)) truth = TruthByValues(columns);
  if (truth.size() == 1 || IsOneHot(truth)) {
    UseTruth(truth);
    return;
  }
  if (!truth.empty()) {
    Stop(fmt::format("{} could each be the truth", Describe(truth)),
         fmt::format("Say which, as in --label {}.", Quoted(truth.front()->name())));
  }
  const std::string cause = fmt::format("{}: no column holds the truth.", table.source);
  const std::string remedy =
      fmt::format("Name its column with --label, or its file with --labels. {}",
                  table.has_names ? "The columns are " + ListOfNames(NamesOf(columns), 30) + "."
                                  : "The columns have no names, and count from 1.");
  if (table.is_sparse) throw Undecided(cause, remedy);
  throw Error(cause, remedy);
}

Columns Recogniser::TruthByName(const Columns& columns) const {
  for (const auto hint : {&NameHints::truth, &NameHints::maybe_truth, &NameHints::correct}) {
    Columns named;
    std::ranges::copy_if(columns, std::back_inserter(named), [&](const ColumnFacts* column) {
      const NameHints& hints = column->hints;
      if (!(hints.*hint) || hints.prediction || hints.score) return false;
      if (column->holds_classes()) return true;
      return HoldsOnlyZeroAndOne(*column) || LabelsNameColumns(*column);
    });
    if (!named.empty()) return named;
  }
  return {};
}

// Classes may look like fractions or lists, as their own score columns show.
bool Recogniser::LabelsNameColumns(const ColumnFacts& column) const {
  const Columns scores = Free([](const ColumnFacts& other) { return other.hints.score; });
  if (scores.size() < 2 || !sample_.HasFewLabels(column, scores.size())) return false;
  const ClassTable labels = sample_.Labels(column).classes;
  const std::vector<NamePattern> patterns = FindNamePatterns(NamesOf(scores), labels);
  return !patterns.empty() && patterns.front().labels == labels.size();
}

Columns Recogniser::TruthByValues(Columns columns) {
  std::erase_if(columns, [](const ColumnFacts* column) {
    return !column->holds_classes() && !HoldsOnlyZeroAndOne(*column);
  });
  if (columns.size() < 2 || (options_.labels_file && IsOneHot(columns))) return columns;
  roles_.is_settled = false;
  DropUnlessAll(columns, [](const ColumnFacts* column) { return column->hints.other; });
  DropUnlessAll(columns, [](const ColumnFacts* column) {
    return column->numbers + column->texts + column->lists == 0;
  });
  DropUnlessAll(columns,
                [this](const ColumnFacts* column) { return LooksLikeRowIds(sample_, *column); });
  // Such as the score of a class that is never predicted, or the name of the model.
  DropUnlessAll(columns, [this](const ColumnFacts* column) {
    return !column->is_list() && sample_.HasFewLabels(*column, 1);
  });
  if (columns.size() != 2 || options_.labels_file || columns[0]->is_list() ||
      columns[1]->is_list()) {
    return columns;
  }
  // Of two, the one that the scores give is the prediction.
  const bool first_follows = FollowsFromScores(*columns[0]);
  const bool second_follows = FollowsFromScores(*columns[1]);
  if (first_follows != second_follows) return {columns[first_follows ? 1 : 0]};
  const LabelColumn first = sample_.Labels(*columns[0]);
  const LabelColumn second = sample_.Labels(*columns[1]);
  if (first.rows == second.rows && first.classes.names() == second.classes.names())
    columns.pop_back();
  return columns;
}

bool Recogniser::FollowsFromScores(const ColumnFacts& column) const {
  const Columns scores = Free([](const ColumnFacts& other) { return other.holds_fractions(); });
  if (scores.empty()) return false;
  const LabelColumn labels = sample_.Labels(column);
  if (scores.size() == 1) {
    const std::vector<double> numbers = sample_.Numbers(*scores.front());
    return labels.classes.size() == 2 &&
           (CutOf(numbers, labels.rows, 0).holds() || CutOf(numbers, labels.rows, 1).holds());
  }
  const std::vector<int32_t> winners = sample_.Winners(scores);
  std::map<int32_t, int32_t> label_of_winner;
  for (size_t row = 0; row < winners.size(); ++row) {
    if (winners[row] < 0 || labels.rows[row] < 0) continue;
    const auto entry = label_of_winner.try_emplace(winners[row], labels.rows[row]).first;
    if (entry->second != labels.rows[row]) return false;
  }
  return true;
}

bool Recogniser::IsOneHot(const Columns& columns) const {
  const auto is_indicator = [](const ColumnFacts* column) {
    return column->is_numeric() && HoldsOnlyZeroAndOne(*column);
  };
  if (columns.size() < 2 || !std::ranges::all_of(columns, is_indicator)) return false;
  // Among the predictions, only names such as label_cat and label_dog tell them from two truths.
  const std::vector<std::string> names = NamesOf(columns);
  return (options_.labels_file || WithoutCommonAffixes(names) != names) &&
         sample_.SumsToOne(columns);
}

void Recogniser::UseTruth(const Columns& truth) {
  truth_ = truth;
  for (const ColumnFacts* column : truth) roles_.truth.push_back(Take(column)->ref);
  const ColumnFacts& first = *truth.front();
  const bool is_list = first.is_list() && !LabelsNameColumns(first);
  if (truth.size() == 1 && !is_list) {
    labels_ = sample_.Labels(first);
    roles_.words_are_classes = labels_.has_words;
    if (std::ranges::all_of(labels_.classes.names(), IsMissing)) roles_.is_settled = false;
    clauses_.push_back(truth.front()->ref.in_label_file() ? "the truth is in " + Describe(truth)
                                                          : Describe(truth) + " is the truth");
    return;
  }
  std::vector<std::string>& classes = roles_.one_hot_classes;
  if (!is_list && first.ref.TableIn(sample_.first()).has_names) {
    classes = WithoutCommonAffixes(NamesOf(truth));
  } else {
    const size_t count = is_list ? first.longest_list : truth.size();
    for (size_t i = 0; i < count; ++i) classes.push_back(std::to_string(i));
  }
  labels_.classes = ClassTable(classes);
  if (labels_.classes.size() < classes.size()) {
    Stop(fmt::format("two of {} stand for the same class", Describe(truth)), "Rename one of them.");
  }
  labels_.rows = sample_.Winners(truth);
  clauses_.push_back(fmt::format("the truth is one-hot in {}", Describe(truth)));
}

}  // namespace neural::io
