#include "model/columns/time.h"

#include <fmt/format.h>

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "core/enum_names.h"
#include "core/stored_json.h"
#include "core/text.h"
#include "model/columns/exported.h"
#include "read/times/written_time.h"

namespace neural::data {
namespace {

// In the order of Times.
constexpr std::array<std::string_view, 3> kTimesNames = {"none", "dates", "times_of_day"};

}  // namespace

float TimeColumn::ReadWord(std::string_view text) const {
  const std::optional<io::WrittenTime> time = io::ScanTime(text);
  if (!time && (IsGap(text) || io::IsMissingTime(text))) return kMissingValue;
  if (time && time->kind == times_) {
    if (const auto seconds = time->Seconds(order_)) return static_cast<float>(*seconds - origin());
    if (time->order_is_open && order_ == DateOrder::kUnknown) {
      throw Error(Quoted(text) +
                      " does not say which is the day and which the month, and nor do the dates "
                      "beside it or those of training.",
                  "Write the dates as year-month-day.");
    }
  }
  throw Error(fmt::format("{} is not a {}{}{}, as this column was in training.", Quoted(text),
                          times_ == Times::kDates ? "date" : "time of day",
                          order_ == DateOrder::kUnknown ? "" : " of ", InWords(order_)),
              "Mend the cell, or empty it to have it count as missing.");
}

// A spreadsheet saves 2022-03-23 as 23/03/2022, which only one order fits.
ColumnKindPtr TimeColumn::ReaderOf(std::span<const std::string> words) const {
  if (times_ != Times::kDates || order_ != DateOrder::kUnknown) return nullptr;
  std::vector orders = {DateOrder::kDayMonthYear, DateOrder::kMonthDayYear,
                        DateOrder::kYearMonthDay};
  for (const std::string& word : words) {
    const std::optional<io::WrittenTime> time = io::ScanTime(word);
    if (!time || !time->order_is_open) continue;
    const auto fails = [&time](DateOrder order) { return !time->Seconds(order); };
    // What is no date in any order is a slip, and says nothing of the others.
    if (fails(DateOrder::kDayMonthYear) && fails(DateOrder::kMonthDayYear) &&
        fails(DateOrder::kYearMonthDay)) {
      continue;
    }
    std::erase_if(orders, fails);
  }
  if (orders.size() != 1) return nullptr;
  return std::make_shared<TimeColumn>(NumberColumn(features(), this->words()), times_, orders[0]);
}

Json TimeColumn::Store(const TensorsOut& tensors) const {
  Json stored = NumberColumn::Store(tensors);
  stored["times"] = kTimesNames.at(static_cast<size_t>(times_));
  if (order_ != DateOrder::kUnknown) stored["date_order"] = Name(order_);
  return stored;
}

void TimeColumn::Export(const std::string& column_name, ExportedColumns& out) const {
  out.numbers.push_back({column_name, &features(), times_ == Times::kDates});
}

ColumnKindPtr LoadTimeColumn(const Json& stored, const TensorsIn& /*tensors*/) {
  const auto times =
      ParseEnum<Times>(stored.at("times").get<std::string>(), kTimesNames, "kind of time");
  const DateOrder order = stored.contains("date_order")
                              ? ParseDateOrder(stored.at("date_order").get<std::string>())
                              : DateOrder::kUnknown;
  return std::make_shared<TimeColumn>(ReadNumberColumn(stored), times, order);
}

std::string_view InWords(DateOrder order) {
  constexpr std::array<std::string_view, 4> kWords = {"", "day, month, year", "month, day, year",
                                                      "year, month, day"};
  return kWords.at(static_cast<size_t>(order));
}

}  // namespace neural::data
