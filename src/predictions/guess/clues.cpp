#include "predictions/guess/clues.h"

#include <fmt/format.h>

#include <unordered_set>
#include <utility>

#include "core/owners.h"
#include "core/text.h"
#include "predictions/labels/tag_list.h"
#include "read/table/undecided.h"

namespace neural::io {
namespace {

std::vector<std::string> GivenClasses(const Sample& sample, const InputOptions& options) {
  const std::vector<std::string>& listed = sample.first().table.listed_classes;
  std::vector<std::string> classes =
      AsClassNames(options.classes.empty() ? listed : options.classes);
  ClassTable distinct;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (std::cmp_not_equal(distinct.Add(classes[i]), i)) {
      throw Error(fmt::format("the class {} is listed twice.", Quoted(classes[i])),
                  "Name each class once in --classes.", "classes");
    }
  }
  return classes;
}

bool MarksUnusualRows(const Sample& sample, const ColumnFacts& column) {
  constexpr size_t kMostSpellings = 8;
  return NameKey(column.name()) == "unusual" && !column.ref.in_label_file() &&
         column.holds_classes() && sample.HasFewLabels(column, kMostSpellings) &&
         std::ranges::all_of(sample.Labels(column).classes.names(), [](const std::string& mark) {
           return ParseBoolean(mark).has_value();
         });
}

// `train` writes label,p_cat,p_dog,unusual and then columns of the user's, whatever they are
// called.
bool WasWrittenByTrain(const Sample& sample, const ColumnFacts& unusual) {
  const std::span<const ColumnFacts> before(sample.columns().data(), &unusual);
  return before.size() > 2 && before.front().name() == "label" &&
         std::ranges::all_of(before.subspan(1), [](const ColumnFacts& column) {
           return column.name().starts_with("p_");
         });
}

}  // namespace

Clues::Clues(const Sample& rows, const InputOptions& flags)
    : sample(rows),
      options(flags),
      given_classes(GivenClasses(rows, flags)),
      has_names(rows.first().table.has_names) {
  bool all_numbered = true;
  bool are_carried_along = false;
  for (const ColumnFacts& column : sample.columns()) {
    // A column with no name is an index.
    if (column.name().empty()) continue;
    if (column.name().starts_with(kGroupMark) || column.name().starts_with(kTimeMark)) continue;
    if (column.name() == kOtherColumn || column.name() == kSeenColumn) continue;
    if (MarksUnusualRows(sample, column)) {
      unusual = &column;
      are_carried_along = WasWrittenByTrain(sample, column);
      continue;
    }
    if (are_carried_along && !column.ref.in_label_file()) continue;
    free_.push_back(&column);
    if (!column.ref.in_label_file()) all_numbered &= std::ranges::all_of(column.name(), IsDigit);
  }
  // pandas numbers the columns of a frame that was given no names.
  has_names = has_names && !all_numbered;

  if (options.truth != Truth::kUnused && options.label)
    listed_labels = FlaggedList(*options.label, "--label", options.labels_file.has_value());
  if (options.prediction)
    listed_predictions = FlaggedList(*options.prediction, "--prediction", false);
  if (listed_labels.size() == 1) label = std::exchange(listed_labels, {}).front();
  if (listed_predictions.size() == 1) prediction = std::exchange(listed_predictions, {}).front();
  weight = Flagged(options.weight, "--weight");
  for (const std::string& name : options.by) {
    const ColumnFacts* column = Flagged(name, "--by");
    if (std::ranges::count(by, column) == 0) by.push_back(column);
  }
  id = Flagged(options.id, "--id");
  for (const std::string& name : options.keep) kept.push_back(Flagged(name, "--keep"));
  for (const std::string& name : options.scores) {
    scores.push_back(Flagged(name, "--scores"));
    if (std::ranges::count(scores, scores.back()) > 1) {
      throw Error(fmt::format("--scores names the column {} twice.", Quoted(name)), {}, "scores");
    }
  }
  if (unusual == label || unusual == prediction || std::ranges::count(scores, unusual) > 0)
    unusual = nullptr;
  Take(scores);
  Take(listed_predictions);
  const std::optional<std::string>& id_of_labels =
      options.labels_id ? options.labels_id : options.id;
  Take({prediction, weight, id, id_of_labels ? FindColumn(*id_of_labels, true) : nullptr});
  // Rows may well be sliced by their label or their prediction, and any column may be kept.
  Columns beside = kept;
  std::erase_if(beside, [](const ColumnFacts* column) { return column->hints.names_role(); });
  for (const ColumnFacts* column : by) {
    const NameHints& hints = column->hints;
    if (!hints.truth && !hints.maybe_truth && !hints.prediction) beside.push_back(column);
  }
  Take(beside);
}

Columns Clues::FlaggedList(const std::string& names, std::string_view flag,
                           bool label_file_first) const {
  if (!options.multilabel || names.find(',') == std::string::npos ||
      FindColumn(names, label_file_first)) {
    return {Flagged(names, flag, label_file_first)};
  }
  Columns columns;
  for (const std::string& name : SplitTags(names, ','))
    columns.push_back(Flagged(name, flag, label_file_first));
  return columns;
}

const ColumnFacts* Clues::Named(std::string_view name) const {
  const ColumnFacts* column = FindColumn(name, false);
  const bool fits =
      column != nullptr && !column->ref.in_label_file() && NameKey(column->name()) == NameKey(name);
  return fits ? column : nullptr;
}

const ColumnFacts* Clues::FindColumn(std::string_view name, bool label_file_first) const {
  const ColumnFacts* by_position = nullptr;
  for (const bool in_label_file : {label_file_first, !label_file_first}) {
    Columns columns;
    std::vector<std::string> names;
    for (const ColumnFacts& column : sample.columns()) {
      if (column.ref.in_label_file() != in_label_file) continue;
      columns.push_back(&column);
      names.push_back(column.name());
    }
    const std::vector<size_t> found = MatchName(names, name);
    if (found.empty()) continue;
    if (NameKey(names[found.front()]) == NameKey(name)) return columns[found.front()];
    if (by_position == nullptr) by_position = columns[found.front()];
  }
  return by_position;
}

const ColumnFacts* Clues::Flagged(const std::optional<std::string>& name, std::string_view flag,
                                  bool label_file_first) const {
  if (!name) return nullptr;
  if (const ColumnFacts* column = FindColumn(*name, label_file_first)) return column;
  Columns all;
  for (const ColumnFacts& column : sample.columns()) all.push_back(&column);
  try {
    FailNoColumn(NamesOf(all), *name, source(), flag);
  } catch (const Error& error) {
    if (!sample.first().table.is_sparse) throw;
    throw Undecided(std::string(error.cause()), std::string(error.remedy()), error.option());
  }
}

void Clues::Take(const Columns& columns) {
  for (const ColumnFacts* column : columns) {
    if (column == nullptr || !column->repeated) continue;
    throw Error(fmt::format("{} has two columns called {}.",
                            column->ref.TableIn(sample.first()).source, Quoted(column->name())),
                "Rename one of them.");
  }
  const std::unordered_set<const ColumnFacts*> taken(columns.begin(), columns.end());
  std::erase_if(free_, [&taken](const ColumnFacts* column) { return taken.contains(column); });
}

bool Clues::CouldBeScore(const ColumnFacts& column) const {
  return column.is_numeric() &&
         (column.has_fractions || column.in_unit_range() || !are_probabilities());
}

Columns Clues::PreferScoreKind(Columns columns) const {
  if (options.logprobs) {
    Prefer(columns, [](const ColumnFacts& column) { return column.highest <= kProbabilitySlack; });
  } else if (are_probabilities()) {
    Prefer(columns, [](const ColumnFacts& column) { return !column.hints.logit; });
    Prefer(columns, [](const ColumnFacts& column) { return column.in_unit_range(); });
  } else {
    Prefer(columns, [](const ColumnFacts& column) { return column.hints.logit; });
    Prefer(columns, [](const ColumnFacts& column) { return !column.hints.probability; });
  }
  return columns;
}

std::string Clues::Describe(const Columns& columns) const {
  const Table& table = columns.front()->ref.TableIn(sample.first());
  const bool elsewhere = columns.front()->ref.in_label_file();
  if (!table.has_names && table.columns.size() == 1) return elsewhere ? table.source : "each row";
  return fmt::format("{} {}{}", columns.size() == 1 ? "column" : "columns",
                     ListOfNames(NamesOf(columns), kMostNamesInNote),
                     elsewhere ? " of " + table.source : "");
}

void Clues::Stop(std::string_view cause, const std::string& remedy, std::string_view option) const {
  throw Undecided(fmt::format("{}: {}.", source(), cause), remedy, option);
}

void PreferSameModel(Columns& columns, const ColumnFacts& other) {
  const std::vector<std::string> words = OwnWordsOf(other.name());
  Prefer(columns, [&words](const ColumnFacts& column) {
    return std::ranges::find_first_of(words, OwnWordsOf(column.name())) != words.end();
  });
}

void SetScoreColumns(const Columns& columns, Roles& roles) {
  roles.score_type = ScoreType::kFloat16;
  for (const ColumnFacts* column : columns) {
    roles.scores.push_back(column->ref);
    roles.score_type = std::max(roles.score_type, column->type);
  }
}

}  // namespace neural::io
