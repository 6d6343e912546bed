#include "workflows/training/rows/input_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/text.h"
#include "data/leaks.h"
#include "data/row_ids.h"
#include "neural/core/error.h"
#include "workflows/training/rows/named_columns.h"

namespace neural::workflows {
namespace {

constexpr size_t kMostGiveawaysNamed = 5;

bool IsToBeUsed(const data::RawTable& table, size_t index, const TrainingOptions& options) {
  return std::ranges::any_of(
      options.use, [&](const std::string& name) { return FindInput(table, name) == index; });
}

void CheckColumnsToUse(const data::RawTable& table, const TrainingOptions& options) {
  for (const std::string& name : options.use) {
    if (FindInput(table, name)) continue;
    throw Error(fmt::format("--use names {}, which is no column to learn from.", Quoted(name)),
                "Mend the name, and do not give it to --ignore or --id too.", "ignore");
  }
}

}  // namespace

std::optional<std::string> LeaveOutIdsAndGroups(data::RawTable& table,
                                                std::span<const GroupColumn> groups,
                                                const TrainingOptions& options,
                                                const Progress& progress) {
  CheckColumnsToUse(table, options);
  std::vector<size_t> left_out;
  std::vector<std::string> notes;
  const auto leave_out = [&](size_t index, std::string_view why) {
    if (IsToBeUsed(table, index, options) || std::ranges::count(left_out, index) > 0) return;
    left_out.push_back(index);
    notes.push_back(fmt::format("Column {} {}, and is left out (--use learns from it).",
                                data::NameOfColumn(table, index), why));
  };
  for (const GroupColumn& column : groups) {
    const std::optional<size_t> index = FindInput(table, column.name);
    if (!index) continue;
    table.columns[*index].holds_groups = true;
    leave_out(*index, "names the rows' groups");
  }
  std::optional<std::string> id;
  if (table.rules.leaves_out_ids || options.model == Model::kEnsemble) {
    for (const size_t index : data::FindRowIds(table)) {
      if (!id) id = CarryInput(table, index);
      leave_out(index, "looks like a row id");
    }
  }
  if (left_out.size() == table.columns.size() && !left_out.empty()) {
    progress.Note(
        "Warning: every column looks like a row id or names groups, so none is left out.\n"
        "Such a column says nothing about new rows.");
    return id;
  }
  for (const std::string& note : notes) progress.Note(note);
  std::ranges::sort(left_out);
  data::LeaveOutColumns(table, left_out);
  return id;
}

void RefuseHindsight(const data::RawTable& table, const TrainingOptions& options,
                     const Progress& progress) {
  for (const auto& [index, label] : data::FindHindsight(table)) {
    if (IsToBeUsed(table, index, options)) continue;
    const std::string cause = fmt::format(
        "{} is filled in for nearly every row of the class {} and for hardly any other, as if it "
        "were known only after the fact.",
        data::NameOfColumn(table, index), Quoted(table.classes[label]));
    const std::string& name = table.columns[index].name;
    if (name.empty()) return progress.Note("Warning: column " + cause);
    throw Error("Column " + cause,
                fmt::format("If new rows will not have it yet, leave it out with --ignore {0}. If "
                            "they will, learn from it with --use {0}.",
                            Quoted(name)),
                "ignore");
  }
}

void WarnOfGiveaways(const data::RawTable& table, const TrainingOptions& options,
                     const Progress& progress) {
  size_t named = 0;
  for (const size_t index : data::FindGiveaways(table)) {
    if (IsToBeUsed(table, index, options) || ++named > kMostGiveawaysNamed) continue;
    const bool has_flag = table.table_width > 0 && !table.columns[index].name.empty();
    progress.Note(fmt::format(
        "Warning: column {} gives the label away: alone, it tells the class of nearly every row.\n"
        "If it will not yet be known for new rows, leave it out{}.",
        data::NameOfColumn(table, index), has_flag ? " with --ignore" : ""));
  }
}

}  // namespace neural::workflows
