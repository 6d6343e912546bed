#include "predictions/guess/tags/tag_answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "predictions/guess/name_patterns.h"
#include "predictions/guess/tags/tag_columns.h"
#include "predictions/guess/tags/tag_scores.h"

namespace neural::io {
namespace {

using CellForm = TagCells::Form;

// Those of --prediction, or else those that are named as predictions, in this form.
Columns PredictedColumns(const Clues& clues, CellForm form) {
  Columns columns = clues.listed_predictions;
  if (clues.prediction != nullptr) columns = {clues.prediction};
  if (columns.empty()) {
    columns = clues.Free([&](const ColumnFacts& column) {
      return column.hints.prediction && !column.hints.score && !column.has_fractions &&
             !column.is_blank() && &column != clues.label;
    });
  }
  const Sample& sample = clues.sample;
  std::erase_if(columns, [&](const ColumnFacts* column) {
    if (IsIndicator(sample.chunks(), *column)) return form != CellForm::kColumns;
    const bool are_flags = column->is_list() && column->in_unit_range() &&
                           HoldsFlags(sample.chunks(), *column, sample.UsualListLength(*column));
    return form != (are_flags ? CellForm::kFlags : CellForm::kNames);
  });
  return columns;
}

const ColumnFacts* TheOneList(const Clues& clues, const Columns& lists) {
  if (lists.size() > 1) {
    clues.Stop(fmt::format("{} could each be the predicted tags", clues.Describe(lists)),
               "Name one with --prediction.", "prediction");
  }
  return lists.empty() ? nullptr : lists.front();
}

// Beside a list of predicted tags: a list of the true ones, or a column of 0 and 1 for each.
std::pair<CellForm, Columns> FindTrueTags(const Clues& clues) {
  if (!clues.listed_labels.empty()) return {CellForm::kColumns, clues.listed_labels};
  if (clues.label != nullptr) return {CellForm::kNames, {clues.label}};
  Columns indicators = FindIndicators(clues, clues.sample.chunks(), {});
  Columns lists = FindTagLists(clues, indicators, true);
  Prefer(lists, [](const ColumnFacts& column) { return column.hints.truth; });
  if (lists.size() > 1) {
    clues.Stop(fmt::format("{} could each be the truth", clues.Describe(lists)),
               "Say which with --label.", "label");
  }
  if (!lists.empty()) return {CellForm::kNames, lists};
  Prefer(indicators,
         [](const ColumnFacts& column) { return column.hints.truth || column.hints.maybe_truth; });
  if (indicators.size() < 2)
    clues.Stop("no column holds the true tags", "Name it with --label, or its file with --labels.",
               "label");
  return {CellForm::kColumns, indicators};
}

// The columns in the order of the tags. Empty where they are not about these tags.
Columns InOrderOfTags(const Clues& clues, const Columns& columns, const ClassTable& tags) {
  if (columns.empty()) return {};
  const std::vector<NamePattern> patterns = FindNamePatterns(NamesOf(columns), tags);
  const bool is_flagged = clues.options.prediction.has_value();
  if (patterns.empty() && columns.size() == tags.size() &&
      (is_flagged || AreAllDigits(WithoutCommonAffixes(NamesOf(columns)))))
    return columns;
  if (patterns.empty() && !is_flagged) return {};
  if (patterns.empty() || patterns.front().labels < tags.size()) {
    clues.Stop(
        fmt::format("{} do not predict each of the tags {}", clues.Describe(columns),
                    ListOfNames(tags.names())),
        "Give a prediction for each tag. To measure the scores alone, name them with --scores.",
        "scores");
  }
  if (patterns.size() > 1 && patterns[1].labels == tags.size() &&
      patterns[1].members.front().position != patterns[0].members.front().position) {
    clues.Stop(fmt::format("{} are several sets of predicted tags", clues.Describe(columns)),
               "Name the columns of one with --prediction.", "prediction");
  }
  Columns ordered(tags.size());
  for (const NamePattern::Member& member : patterns.front().members) {
    if (member.is_label) ordered[tags.Find(member.class_name)] = columns[member.position];
  }
  return ordered;
}

}  // namespace

const ColumnFacts* FindListOfPredictedTags(const Clues& clues) {
  if (!FindPredictedFlags(clues).empty()) return nullptr;
  Columns lists = PredictedColumns(clues, CellForm::kNames);
  Prefer(lists, IsNamedAsTagList);
  return TheOneList(clues, lists);
}

Columns FindPredictedFlags(const Clues& clues) {
  const ColumnFacts* list = TheOneList(clues, PredictedColumns(clues, CellForm::kFlags));
  return list != nullptr ? Columns{list} : PredictedColumns(clues, CellForm::kColumns);
}

Finding<Roles> RolesOfTagLists(const Clues& clues, const ColumnFacts& predicted) {
  auto [form, truth] = FindTrueTags(clues);
  const ClassTable given(clues.given_classes);
  ClassTable tags = given;
  if (form == CellForm::kColumns) {
    tags = ClassTable(WithoutCommonAffixes(NamesOf(truth)));
    const ClassTable whole(NamesOf(truth));
    if (tags.size() < truth.size() || MostCellsListTags(clues, predicted, whole)) tags = whole;
  } else if (given.size() > 0 && HoldsFlags(clues.sample.chunks(), *truth.front(), given.size())) {
    form = CellForm::kFlags;
  } else if (const size_t length =
                 truth.front()->is_list() ? clues.sample.UsualListLength(*truth.front()) : 0;
             given.size() == 0 && length > 2 &&
             HoldsFlags(clues.sample.chunks(), *truth.front(), length)) {
    form = CellForm::kFlags;
    tags = ClassTable(NumbersAsTags(length));
  } else if (given.size() == 0) {
    const ClassTable known = TagsThatSettleSeparators(clues, {truth.front(), &predicted});
    const ClassTable ours = TagsNamedIn(clues, *truth.front(), known);
    const ClassTable theirs = TagsNamedIn(clues, predicted, known);
    if (theirs.size() > 0 && NoneIsAClass(theirs.names(), KnownClasses(ours.names()))) {
      clues.Stop(fmt::format("no predicted tag is among the true ones: {} against {}",
                             ListOfNames(theirs.names()), ListOfNames(ours.names())),
                 "Spell them alike with --rename OLD=NEW, or list the tags with --classes.",
                 "rename");
    }
    std::vector<std::string> names = ours.names();
    for (const std::string& name : theirs.names()) {
      if (ours.FindLoosely(name) < 0) names.push_back(name);
    }
    std::ranges::sort(names, NaturalLess);
    tags = ClassTable(names);
  }
  if (tags.size() == 0)
    clues.Stop("no row has a tag", "Name the tags' columns with --label and --prediction.",
               "label");
  Roles roles{.labels = {.classes = tags.names()},
              .tags = TagCells{form, RefsOf(truth)},
              .predicted_tags = TagCells{CellForm::kNames, {predicted.ref}}};
  roles.clauses = {"the true tags are in " + clues.Describe(truth),
                   fmt::format("{} predicts the tags {}", clues.Describe({&predicted}),
                               ListOfNames(tags.names(), kMostNamesInNote)),
                   "there are no scores"};
  // A later row may name another tag.
  return {std::move(roles), form != CellForm::kNames || given.size() > 0};
}

void AddSavedTags(const Clues& clues, Roles& roles) {
  const bool is_flagged = clues.options.prediction.has_value();
  if (!clues.options.scores.empty() && !is_flagged) return;
  const ClassTable tags(roles.labels.classes);
  CellForm form = CellForm::kColumns;
  Columns columns = InOrderOfTags(clues, PredictedColumns(clues, form), tags);
  for (const CellForm other : {CellForm::kFlags, CellForm::kNames}) {
    if (!columns.empty()) break;
    form = other;
    Columns lists = PredictedColumns(clues, form);
    std::erase_if(lists, [&](const ColumnFacts* list) {
      return !is_flagged &&
             (form == CellForm::kFlags ? clues.sample.UsualListLength(*list) != tags.size()
                                       : !MostCellsListTags(clues, *list, tags));
    });
    if (const ColumnFacts* list = TheOneList(clues, lists)) columns = {list};
  }
  if (columns.empty()) return;
  roles.predicted_tags = TagCells{form, RefsOf(columns), roles.tags->skips_other_tags};
  roles.clauses.push_back("the predicted tags are in " + clues.Describe(columns));
}

}  // namespace neural::io
