#include "workflows/training/files/result_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/csv_cell.h"
#include "core/owners.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/probability_csv.h"
#include "workflows/training/rows/named_columns.h"

namespace neural::workflows {
namespace {

bool HasMeaningInResults(const std::string& column) {
  const std::string name = Lowercase(column);
  return name == "label" || name == "unusual" || name == kSeenColumn || name == kOtherColumn ||
         name.starts_with("p_") || name.starts_with(kGroupMark) || name.starts_with(kTimeMark);
}

template <typename CellOf>
TextColumn ColumnOfRows(std::string name, std::span<const size_t> rows, const CellOf& cell_of) {
  TextColumn column(std::move(name));
  for (const size_t row : rows) column.Add(cell_of(row));
  return column;
}

TextColumn ColumnOfFlags(std::string_view name, std::span<const size_t> rows,
                         std::span<const uint8_t> flags) {
  return ColumnOfRows(std::string(name), rows, [&](size_t row) { return flags[row] ? "1" : "0"; });
}

// `duplicates` are the groups among the chosen rows.
std::vector<TextColumn> DescribeRows(const data::RawRows& rows, std::span<const size_t> chosen,
                                     const data::Groups& duplicates, const TrainingSetup& setup,
                                     const TrainingFiles& files) {
  std::vector<TextColumn> columns;
  if (!rows.files.empty()) {
    columns.push_back(ColumnOfRows("file", chosen, [&](size_t row) { return rows.files[row]; }));
  }
  const auto copy = [&](const std::string& from, std::string name, const auto& spell) {
    const TextColumn* cells = FindCarried(rows, from);
    if (cells == nullptr) return;
    columns.push_back(
        ColumnOfRows(std::move(name), chosen, [&](size_t row) { return spell((*cells)[row]); }));
  };
  const auto as_it_is = [](std::string_view cell) { return cell; };
  for (const std::string& name : NamesOfResultColumns(setup, files)) {
    if (!HasMeaningInResults(name)) copy(name, name, as_it_is);
  }
  const Relations& relations = setup.rows.relations;
  for (const GroupColumn& column : relations.columns) {
    copy(column.name, std::string(kGroupMark) + column.name, as_it_is);
  }
  if (duplicates.any_related()) {
    TextColumn& numbers = columns.emplace_back(std::string(kDuplicatesColumn));
    for (size_t i = 0; i < chosen.size(); ++i) {
      numbers.Add(duplicates.SizeOf(i) > 1 ? std::to_string(duplicates.FirstOf(i) + 1) : "");
    }
  }
  if (const auto& times = relations.times; times && times->are_dates) {
    copy(times->column, std::string(kTimeMark) + times->column,
         [&](std::string_view cell) { return AsIsoDate(cell, times->date_order); });
  }
  if (!rows.fits_no_class.empty()) {
    columns.push_back(ColumnOfFlags(kOtherColumn, chosen, rows.fits_no_class));
  }
  return columns;
}

}  // namespace

void CheckColumnsToKeep(std::span<const std::string> keep) {
  for (const std::string& name : keep) {
    if (!HasMeaningInResults(name)) continue;
    throw Error(
        fmt::format("A column named {} has a meaning of its own in holdout.csv.", Quoted(name)),
        "Leave it out of --keep, or rename it.", "keep");
  }
}

std::vector<std::string> NamesOfResultColumns(const TrainingSetup& setup,
                                              const TrainingFiles& files) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    const TextColumn* cells = FindCarried(setup.table.rows, name);
    if (cells != nullptr && std::ranges::count(names, cells->name()) == 0) {
      names.push_back(cells->name());
    }
  };
  if (const auto& id = files.reading.id ? files.reading.id : setup.rows.id) add(*id);
  for (const GroupColumn& column : setup.rows.relations.columns) add(column.name);
  if (const auto& times = setup.rows.relations.times) add(times->column);
  for (const std::string& name : files.keep) add(name);
  return names;
}

std::vector<TextColumn> DescribeHoldout(const TrainingSetup& setup, const TrainingFiles& files) {
  const std::vector<size_t>& holdout = setup.split.holdout;
  return DescribeRows(setup.table.rows, holdout, setup.rows.relations.duplicates.Among(holdout),
                      setup, files);
}

std::vector<TextColumn> DescribeTestSet(const data::RawRows& test, const TrainingSetup& setup,
                                        const TrainingFiles& files, ThreadPool& pool,
                                        const Progress& progress) {
  if (test.rows() == 0) return {};
  std::vector<size_t> all(test.rows());
  std::iota(all.begin(), all.end(), 0);
  const bool looks = !setup.options.independent;
  std::vector<TextColumn> columns = DescribeRows(
      test, all, looks ? FindDuplicates(setup.table, test, pool) : data::Groups(test.rows()), setup,
      files);
  std::vector<size_t> learnt;
  std::ranges::set_union(setup.split.training, setup.split.validation, std::back_inserter(learnt));
  std::vector<uint8_t> seen =
      looks ? FindSeenInputs(test, setup.table, learnt, pool) : std::vector<uint8_t>(test.rows());
  MarkSeenGroups(test, setup.table, learnt, setup.rows.relations, seen, pool);
  if (const int64_t count = std::ranges::count(seen, 1); count > 0) {
    progress.Note(fmt::format(
        "{} of the {} test rows are related to a training row, which flatters the test's figures.\n"
        "predictions.csv marks them, and threshold leaves them out.",
        WithCommas(count), WithCommas(test.rows())));
    columns.push_back(ColumnOfFlags(kSeenColumn, all, seen));
  }
  return columns;
}

bool TellOfRelatedRows(std::span<const TextColumn> columns) {
  return std::ranges::any_of(columns, [](const TextColumn& column) {
    return column.name().starts_with(kGroupMark) || column.name() == kSeenColumn;
  });
}

std::string ResultCsv(const Predictions& predictions, std::span<const TextColumn> columns) {
  const std::vector<std::string>& labels = predictions.schema.classes;
  const size_t classes = predictions.score_columns;
  const std::vector<std::string> label_cells = ClassCells(labels);
  std::string text =
      "label" +
      ProbabilityHeadings({labels.begin(), labels.begin() + static_cast<ptrdiff_t>(classes)});
  if (!predictions.unusual.empty()) text += ",unusual";
  for (const TextColumn& column : columns) AppendCsvCell(column.name(), text += ',');
  for (size_t row = 0; row < predictions.labels.size(); ++row) {
    (text += '\n') += label_cells[predictions.labels[row]];
    AppendProbabilities(std::span(predictions.scores).subspan(row * classes, classes), text);
    if (!predictions.unusual.empty()) text += predictions.unusual[row] == 0 ? ",0" : ",1";
    for (const TextColumn& column : columns) AppendCsvCell(column[row], text += ',');
  }
  return text += '\n';
}

}  // namespace neural::workflows
