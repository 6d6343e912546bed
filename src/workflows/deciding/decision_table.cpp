#include "workflows/deciding/decision_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/deciding/log_format.h"

namespace neural::workflows {
namespace {

using ColumnKind = DecisionColumn::Kind;

// Of the decisions `first`, `first + step` and so on.
DecisionColumn ActionColumn(std::string name, std::span<const policy::Action> actions, size_t first,
                            size_t step) {
  using enum policy::Action;
  DecisionColumn column{std::move(name), ColumnKind::kWord};
  for (const policy::Action action : {kReview, kAccept, kReject, kDefer}) {
    column.words.emplace_back(Name(action));
  }
  column.codes.reserve(actions.size() / step);
  for (size_t i = first; i < actions.size(); i += step) {
    column.codes.push_back(static_cast<int32_t>(actions[i]));
  }
  return column;
}

DecisionColumn FlagColumn(std::string name, std::span<const uint8_t> flags) {
  return {std::move(name), ColumnKind::kFlag, nullptr, {flags.begin(), flags.end()}};
}

void AddShortlist(const DecidedBatch& decided, std::vector<DecisionColumn>& columns) {
  const policy::Decisions& decisions = decided.decisions;
  const size_t others = decided.review.shortlist - 1;
  for (size_t place = 0; place < others; ++place) {
    DecisionColumn names{.name = fmt::format("{}_{}", kPredictionColumn, place + 2),
                         .kind = ColumnKind::kClass,
                         .words = decisions.classes};
    DecisionColumn scores{fmt::format("{}_{}", kConfidenceColumn, place + 2), ColumnKind::kNumber};
    for (size_t i = place; i < decisions.runners_up.size(); i += others) {
      names.codes.push_back(decisions.runners_up[i].prediction);
      scores.numbers.push_back(decisions.runners_up[i].confidence);
    }
    columns.push_back(std::move(names));
    columns.push_back(std::move(scores));
  }
}

// All that an audit of these rows will need.
void AddAuditColumns(const DecidedBatch& decided, std::vector<DecisionColumn>& columns) {
  const PredictionBatch& rows = decided.rows;
  columns.push_back(FlagColumn(kSampleColumn, decided.marks.marked));
  if (decided.review.group) {
    columns.push_back(
        {.name = kDrawColumn, .kind = ColumnKind::kNumber, .numbers = decided.marks.draws});
  }
  const policy::Policy& policy = decided.policy;
  if (policy.split == policy::Split::kColumn && KeptColumn(rows, policy.by) == nullptr) {
    columns.push_back({.name = policy.by,
                       .kind = ColumnKind::kWord,
                       .codes = {rows.slices.begin(), rows.slices.end()},
                       .words = rows.schema->slice_names});
  }
  columns.push_back({.name = kTimeColumn,
                     .kind = ColumnKind::kWord,
                     .codes = std::vector<int32_t>(rows.rows()),
                     .words = {std::string(decided.decided_at)}});
}

void RefuseRepeatedNames(const std::vector<DecisionColumn>& columns) {
  std::unordered_set<std::string_view> seen;
  for (const DecisionColumn& column : columns) {
    if (seen.insert(column.name).second) continue;
    throw Error(fmt::format("The output would have two columns named {}.", Quoted(column.name)),
                "Leave it out of --keep, or rename it in the input.", "keep");
  }
}

}  // namespace

DecisionTable TableOf(const DecidedBatch& decided, std::span<const TextColumn> kept,
                      std::vector<DecisionColumn> own) {
  const policy::Policy& policy = decided.policy;
  const PredictionBatch& rows = decided.rows;
  const policy::Decisions& decisions = decided.decisions;
  std::vector<DecisionColumn> columns;
  if (rows.ids != nullptr) columns.push_back({rows.ids->name(), ColumnKind::kCopied, rows.ids});
  for (const TextColumn& texts : kept)
    columns.push_back({texts.name(), ColumnKind::kCopied, &texts});
  if (policy.split == policy::Split::kTag) {
    for (size_t tag = 0; tag < policy.rules.size(); ++tag) {
      columns.push_back(ActionColumn(fmt::format("{}_{}", kDecisionColumn, policy.rules[tag].name),
                                     decisions.actions, tag, policy.rules.size()));
    }
  } else {
    columns.push_back(
        {kPredictionColumn, ColumnKind::kClass, nullptr, decisions.predictions, decisions.classes});
    columns.push_back(
        {.name = kConfidenceColumn, .kind = ColumnKind::kNumber, .numbers = decisions.confidences});
    std::ranges::move(own, std::back_inserter(columns));
    columns.push_back(ActionColumn(kDecisionColumn, decisions.actions, 0, 1));
  }
  if ((policy.gated || !rows.unusual.empty()) && KeptColumn(rows, kUnusualColumn) == nullptr) {
    columns.push_back(FlagColumn(kUnusualColumn, rows.unusual));
  }
  AddShortlist(decided, columns);
  if (decided.review.audit) AddAuditColumns(decided, columns);
  RefuseRepeatedNames(columns);
  return {rows.rows(), std::move(columns)};
}

}  // namespace neural::workflows
