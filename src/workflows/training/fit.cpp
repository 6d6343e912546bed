#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "neural/core/error.h"
#include "neural/workflows/train.h"
#include "workflows/training/fit_table.h"
#include "workflows/training/plan/notes.h"
#include "workflows/training/plan/setup.h"
#include "workflows/training/rows/named_columns.h"
#include "workflows/training/run/run.h"

namespace neural::workflows {
namespace {

constexpr const char* kGivenGroups = "(groups)";

void CheckExamples(const Examples& examples) {
  const auto& [rows, labels, classes, names, weights, groups] = examples;
  if (rows.rows() == 0 || labels.size() != rows.rows()) {
    throw Error(fmt::format("There are {} rows and {} labels.", rows.rows(), labels.size()),
                "Give some rows, and one label for each.");
  }
  if (!names.empty() && names.size() != rows.columns()) {
    throw Error(fmt::format("There are {} columns and {} names.", rows.columns(), names.size()));
  }
  for (size_t row = 0; row < rows.rows(); ++row) {
    if (labels[row] < 0 || std::cmp_greater_equal(labels[row], classes.size())) {
      throw Error(fmt::format("Row {} has the label {}, but there are {} classes.", row + 1,
                              labels[row], classes.size()));
    }
    for (const float value : rows.Row(row)) {
      if (std::abs(value) > data::kLargestRawValue) {
        throw Error(fmt::format("Row {} holds {}, too large to compute with.", row + 1, value),
                    "Mend the value, or make it NaN to have it count as missing.");
      }
    }
  }
}

}  // namespace

void CarryGroups(std::span<const int64_t> groups, data::RawTable& table) {
  if (groups.empty()) return;
  if (groups.size() != table.rows.rows()) {
    throw Error(fmt::format("There are {} rows and {} groups.", table.rows.rows(), groups.size()),
                "Give each row its group.");
  }
  TextColumn& cells = table.rows.carried.emplace_back(kGivenGroups);
  for (const int64_t group : groups) cells.Add(std::to_string(group));
}

data::RawTable TableOfExamples(const Examples& examples) {
  CheckExamples(examples);
  data::RawTable table{.rows = {.borrowed = examples.rows,
                                .labels = {examples.labels.begin(), examples.labels.end()},
                                .weights = {examples.weights.begin(), examples.weights.end()}},
                       .columns = std::vector<data::RawColumn>(examples.rows.columns()),
                       .classes = examples.classes};
  for (size_t i = 0; i < examples.feature_names.size(); ++i) {
    table.columns[i].name = examples.feature_names[i];
  }
  CarryGroups(examples.groups, table);
  return table;
}

TrainingResult Fit(const Examples& examples, const TrainingOptions& options, ThreadPool& pool,
                   const Progress& progress) {
  return FitTable(TableOfExamples(examples), options, pool, progress);
}

TrainingResult FitTable(data::RawTable table, TrainingOptions options, ThreadPool& pool,
                        const Progress& progress) {
  if (FindCarried(table.rows, kGivenGroups) != nullptr) {
    if (options.group)
      throw Error("The rows come with groups, and --group names others.", "Give one of the two.",
                  "group");
    options.group = kGivenGroups;
  }
  RowFacts rows = ExamineTable(table, {}, options, pool, progress);
  const TrainingSetup setup = SetUpTraining(table, std::move(rows), options, pool, progress);
  const data::RawRows no_test;
  CheckOtherLabelOccurs(setup, no_test);
  TrainingRun run(setup, no_test, pool, progress);
  NotePlan(setup, no_test, progress);
  while (!run.finished()) run.TrainEpoch(progress);
  return std::move(run).Finish("", "", progress).result;
}

}  // namespace neural::workflows
