#include "workflows/training/notes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/text.h"
#include "data/leaks.h"

namespace neural::workflows {
namespace {

std::string DescribeColumns(const data::RawTable& table) {
  if (const auto& image = table.rows.images.image_shape()) {
    return fmt::format("grey images of {} x {}", image->height, image->width);
  }
  std::vector<std::string> texts;
  for (const data::RawColumn& column : table.columns) {
    if (column.is_text) texts.push_back(column.name);
  }
  std::string text = "numeric columns: " + WithCommas(table.columns.size() - texts.size());
  return texts.empty() ? text : text + "; text columns: " + ListOfNames(texts);
}

void WarnOfTwins(size_t twins, size_t rows, std::string_view part, const Progress& progress) {
  if (twins == 0) return;
  progress.Note(fmt::format(
      "Warning: {} of the {} {} rows have an exact twin among the training rows.\n"
      "Unless new rows will repeat old ones as often, remove the duplicates: they flatter the "
      "figures.",
      WithCommas(twins), WithCommas(rows), part));
}

}  // namespace

void NoteTable(const data::RawTable& table, const Progress& progress) {
  progress.Note(fmt::format(
      "Read {} rows of {} classes{}; {}.", WithCommas(table.rows.rows()), table.classes.size(),
      table.label_column.empty() ? "" : " in column " + Quoted(table.label_column),
      DescribeColumns(table)));
  for (const size_t index : data::FindRowIds(table)) {
    const std::string& name = table.columns[index].name;
    progress.Note(
        fmt::format("Warning: column {} looks like a row id: each row has a value of its own.\n"
                    "It says nothing about new rows, and can give the label away. Leave it out{}.",
                    name.empty() ? std::to_string(index + 1) : Quoted(name),
                    name.empty() ? "" : " with --ignore"));
  }
}

void NotePlan(const TrainingSetup& setup, const data::RawRows& test, const Progress& progress) {
  const data::Split& split = setup.split;
  const data::TwinFinder finder(setup.table.rows, split.training);
  WarnOfTwins(std::ranges::count_if(
                  split.holdout, [&](size_t row) { return finder.HasTwin(setup.table.rows, row); }),
              split.holdout.size(), "holdout", progress);
  size_t test_twins = 0;
  for (size_t row = 0; row < test.rows(); ++row) test_twins += finder.HasTwin(test, row) ? 1 : 0;
  WarnOfTwins(test_twins, test.rows(), "test", progress);

  std::string text = fmt::format("Training {} on {} rows", DescribeNetwork(setup),
                                 WithCommas(split.training.size()));
  for (const auto& [rows, purpose] : {std::pair(split.validation.size(), "to validate"),
                                      {split.holdout.size(), "held out"},
                                      {test.rows(), "to test"}}) {
    if (rows > 0) text += fmt::format(", {} {}", WithCommas(rows), purpose);
  }
  progress.Note(text + ".");
}

std::string DescribeNetwork(const TrainingSetup& setup) {
  std::vector<size_t> widths = setup.options.hidden;
  widths.insert(widths.begin(), setup.encoder.features());
  widths.push_back(setup.table.classes.size());
  return fmt::format("{} ({}, {})", fmt::join(widths, "-"), nn::Name(setup.options.activation),
                     train::Name(setup.options.optimizer));
}

}  // namespace neural::workflows
