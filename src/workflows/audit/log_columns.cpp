#include "workflows/audit/log_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::workflows {
namespace {

[[noreturn]] void RefuseLoggedCell(const TextColumn& column, const PredictionBatch& batch,
                                   size_t row, const char* expected) {
  throw Error(
      fmt::format("{}: column {} holds {}, where apply and predict write {}.",
                  LoggedRowPlace(batch, row), Quoted(column.name()), Quoted(column[row]), expected),
      "Mend the cell or, if the column is one of your own, rename it.");
}

}  // namespace

const TextColumn* KeptColumn(const PredictionBatch& batch, std::string_view name) {
  const std::string wanted = Lowercase(name);
  const auto found = std::ranges::find_if(
      batch.kept, [&](const TextColumn& column) { return Lowercase(column.name()) == wanted; });
  return found == batch.kept.end() ? nullptr : &*found;
}

std::string LoggedRowPlace(const PredictionBatch& batch, size_t row, int64_t rows_before) {
  const int64_t number =
      batch.lines.empty() ? rows_before + static_cast<int64_t>(row) + 1 : batch.lines[row];
  return fmt::format("{}{}{} {}", batch.source, batch.source.empty() ? "" : ", ",
                     batch.unit.empty() ? "row" : batch.unit, number);
}

bool FlagAt(const TextColumn& column, const PredictionBatch& batch, size_t row) {
  const std::string_view cell = column[row];
  if (cell == "0" || cell == "1") return cell == "1";
  const std::string word = Lowercase(Trimmed(cell));
  if (word == "true" || WholeTextAsNumber(word) == 1.0) return true;
  if (word.empty() || word == "false" || WholeTextAsNumber(word) == 0.0) return false;
  RefuseLoggedCell(column, batch, row, "0 or 1");
}

policy::Action ActionAt(const TextColumn& column, const PredictionBatch& batch, size_t row) {
  using enum policy::Action;
  for (const policy::Action action : {kAccept, kReview, kReject}) {
    if (column[row] == Name(action)) return action;
  }
  for (const policy::Action action : {kAccept, kReview, kReject}) {
    if (Lowercase(Trimmed(column[row])) == Name(action)) return action;
  }
  RefuseLoggedCell(column, batch, row, "accept, review or reject");
}

}  // namespace neural::workflows
