#include "workflows/audit/log_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/missing.h"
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
  const std::string word = Lowercase(Trimmed(column[row]));
  for (const policy::Action action : {kAccept, kReview, kReject, kDefer}) {
    if (word == Name(action)) return action;
  }
  RefuseLoggedCell(column, batch, row, "accept, review, reject or defer");
}

double DrawAt(const TextColumn& column, const PredictionBatch& batch, size_t row) {
  if (const auto draw = WholeTextAsNumber(Trimmed(column[row]))) return *draw;
  RefuseLoggedCell(column, batch, row, "a number");
}

std::string TimeAt(const TextColumn& column, const PredictionBatch& batch, size_t row) {
  constexpr std::string_view kForm = "0000-00-00 00:00:00";
  constexpr size_t kDateLetters = 10;
  std::string time(Trimmed(column[row]).substr(0, kForm.size()));
  std::ranges::replace(time, 'T', ' ');
  const auto fits = [](char letter, char form) {
    return form == '0' ? letter >= '0' && letter <= '9' : letter == form;
  };
  time.erase(std::ranges::mismatch(time, kForm, fits).in1, time.end());
  if (time.size() >= kDateLetters || IsMissing(column[row])) return time;
  RefuseLoggedCell(column, batch, row, "a time such as 2024-03-01T09:30:00Z");
}

}  // namespace neural::workflows
