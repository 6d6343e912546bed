#include "workflows/deciding/decision_csv.h"

#include <array>
#include <charconv>
#include <cmath>

#include "core/csv_cell.h"
#include "neural/core/error.h"

namespace neural::workflows {
namespace {

// `cells` are the column's words, as CSV.
void AppendDecisionCell(const DecisionColumn& column, const std::vector<std::string>& cells,
                        size_t row, std::string& text) {
  switch (column.kind) {
    case DecisionColumn::Kind::kCopied:
      return AppendCsvCell((*column.texts)[row], text);
    case DecisionColumn::Kind::kClass:
    case DecisionColumn::Kind::kWord:
      if (column.codes[row] >= 0) text += cells[column.codes[row]];
      return;
    case DecisionColumn::Kind::kFlag:
      text += column.codes[row] != 0 ? '1' : '0';
      return;
    case DecisionColumn::Kind::kNumber:
      if (std::isnan(column.numbers[row])) return;
      std::array<char, 32> digits;
      text.append(digits.data(),
                  std::to_chars(digits.begin(), digits.end(), column.numbers[row]).ptr);
  }
}

}  // namespace

void DecisionCsv::Write(const DecisionTable& table, ThreadPool& pool) {
  const std::vector<DecisionColumn>& columns = table.columns;
  if (width_ == 0) {
    std::string header;
    for (const DecisionColumn& column : columns) header += CsvCell(column.name) + ',';
    header.back() = '\n';
    write_(header);
    width_ = columns.size();
  }
  if (width_ != columns.size()) {
    throw Error("Later rows have other columns to write than the first.",
                "Decide each file by itself.");
  }
  std::vector<std::vector<std::string>> cells(width_);
  for (size_t i = 0; i < width_; ++i) {
    for (const std::string& word : columns[i].words) cells[i].push_back(CsvCell(word));
  }
  parts_.resize(pool.threads());
  pool.ParallelFor(parts_.size(), [&](size_t part) {
    // On this thread's stack, since neighbouring strings would share a cache line.
    std::string text = std::move(parts_[part]);
    text.clear();
    const size_t end = table.rows * (part + 1) / parts_.size();
    for (size_t row = table.rows * part / parts_.size(); row < end; ++row) {
      for (size_t i = 0; i < columns.size(); ++i) {
        AppendDecisionCell(columns[i], cells[i], row, text);
        text += ',';
      }
      text.back() = '\n';
    }
    parts_[part] = std::move(text);
  });
  for (const std::string& part : parts_) write_(part);
}

}  // namespace neural::workflows
