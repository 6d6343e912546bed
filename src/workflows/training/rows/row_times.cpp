#include "workflows/training/rows/row_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/iso_time.h"
#include "core/missing.h"
#include "core/text.h"
#include "data/row_ids.h"
#include "data/split.h"
#include "neural/core/error.h"
#include "read/times/written_time.h"
#include "workflows/training/rows/named_columns.h"

namespace neural::workflows {
namespace {

using data::DateOrder;

constexpr double kUnknownTime = std::numeric_limits<double>::quiet_NaN();

std::optional<double> SecondsOfDate(std::string_view cell, DateOrder order) {
  const std::optional<io::WrittenTime> time = io::ScanTime(Trimmed(cell));
  return time && time->kind == data::Times::kDates ? time->Seconds(order) : std::nullopt;
}

// Unset if `parse` refuses a cell that is not missing.
template <typename Parse>
std::optional<std::vector<double>> ParseTimeCells(const TextColumn& cells, const Parse& parse) {
  std::vector<double> times(cells.rows(), kUnknownTime);
  for (size_t row = 0; row < times.size(); ++row) {
    if (row > 0 && cells[row] == cells[row - 1]) {
      times[row] = times[row - 1];
    } else if (const std::optional<double> time = parse(cells[row])) {
      times[row] = *time;
    } else if (!IsMissing(cells[row]) && !io::IsMissingTime(cells[row])) {
      return std::nullopt;
    }
  }
  if (std::ranges::all_of(times, [](double time) { return std::isnan(time); })) return std::nullopt;
  return times;
}

RowTimes TimesOfInput(const data::RawTable& table, size_t index) {
  const data::RawColumn& column = table.columns[index];
  const MatrixView<const float> values = table.rows.values();
  RowTimes found{.times = std::vector<double>(values.rows()),
                 .are_dates = column.times == data::Times::kDates,
                 .date_order = column.date_order};
  for (size_t row = 0; row < values.rows(); ++row) {
    found.times[row] = column.origin + values(row, index);
  }
  found.decide_split = data::AreInTimeOrder(found.times);
  return found;
}

bool InputMayBeTimes(const data::RawTable& table, size_t index) {
  const data::RawColumn& column = table.columns[index];
  if (column.is_text || column.times != data::Times::kNone || table.columns_are_alike) return false;
  const MatrixView<const float> values = table.rows.values();
  return NumbersMayBeTimes(column.name, column.origin + values(0, index),
                           column.origin + values(values.rows() - 1, index));
}

RowTimes NamedTimes(data::RawTable& table, const std::string& name, DateOrder order) {
  const std::string column = CarryNamed(table, name, "--time");
  const std::optional<size_t> index = FindInput(table, column);
  const TextColumn& cells = *FindCarried(table.rows, column);
  std::optional<RowTimes> found;
  if (index && !table.columns[*index].is_text) {
    found = TimesOfInput(table, *index);
  } else if (auto numbers = ParseTimeCells(cells, WholeTextAsNumber)) {
    found = RowTimes{.times = *std::move(numbers)};
  } else {
    found = DatesOfCells(cells, order, /*is_named=*/true);
  }
  if (!found) {
    throw Error(fmt::format("Column {} holds neither only dates nor only numbers.", Quoted(column)),
                "Give --time the column that says when each row happened.", "time");
  }
  found->column = column;
  found->decide_split = true;
  return *std::move(found);
}

}  // namespace

std::optional<RowTimes> DatesOfCells(const TextColumn& cells, DateOrder given, bool is_named) {
  std::optional<RowTimes> found;
  for (const DateOrder order : {given, DateOrder::kDayMonthYear, DateOrder::kMonthDayYear}) {
    auto times = ParseTimeCells(cells, [order](auto cell) { return SecondsOfDate(cell, order); });
    if (!times) continue;
    const bool in_order = data::AreInTimeOrder(*times);
    if (found && !in_order) {
      if (!is_named) return std::nullopt;
      throw Error(fmt::format("The dates of column {} could have the day or the month first.",
                              Quoted(cells.name())),
                  "Say which with --date-order dmy or --date-order mdy.", "date-order");
    }
    found = {cells.name(), *std::move(times), true, order, in_order};
    if (order == given || in_order) break;
  }
  return found;
}

bool NumbersMayBeTimes(std::string_view column, double first, double last) {
  constexpr std::array<std::string_view, 5> kNames = {"day", "week", "month", "year", "ts"};
  const std::string name = Lowercase(column);
  return std::ranges::count(kNames, name) > 0 || name == "date" || name.ends_with("_date") ||
         name.ends_with("timestamp") ||
         (data::LooksLikeUnixTime(first) && data::LooksLikeUnixTime(last));
}

std::optional<RowTimes> FindRowTimes(data::RawTable& table, const TrainingOptions& options,
                                     DateOrder date_order) {
  if (options.time) return NamedTimes(table, *options.time, date_order);
  if (options.independent) return std::nullopt;
  std::optional<RowTimes> best;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const bool are_dates = table.columns[i].times == data::Times::kDates;
    if (!are_dates && !InputMayBeTimes(table, i)) continue;
    RowTimes found = TimesOfInput(table, i);
    if (!found.decide_split && (best || !are_dates)) continue;
    found.column = CarryInput(table, i);
    if (found.decide_split) return found;
    best = std::move(found);
  }
  // A date that the model is told to ignore still says which rows are the latest.
  for (const TextColumn& cells : table.rows.carried) {
    if (FindInput(table, cells.name()) || cells.name() == table.label_column) continue;
    std::optional<RowTimes> found = DatesOfCells(cells, date_order, /*is_named=*/false);
    if (found && found->decide_split) return found;
    if (!best) best = std::move(found);
  }
  if (best) best->decide_split = data::AreInOrderedStretches(best->times);
  return best;
}

std::string AsIsoDate(std::string_view cell, DateOrder order) {
  const std::optional<double> seconds = SecondsOfDate(cell, order);
  return seconds ? IsoTimestamp(static_cast<int64_t>(std::floor(*seconds)), 1) : "";
}

}  // namespace neural::workflows
