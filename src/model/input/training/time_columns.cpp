#include "model/input/training/time_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/text.h"
#include "model/columns/origin.h"
#include "model/columns/time.h"
#include "model/input/training/training_column.h"
#include "neural/core/error.h"
#include "read/times/written_time.h"

namespace neural::io {
namespace {

using data::DateOrder;

constexpr double kNoTime = std::numeric_limits<double>::quiet_NaN();

// There 2024Q1 is no quarter, and a new one must count as unusual.
bool IsNamedLikeACode(std::string_view name) {
  const std::string lower = Lowercase(name);
  return std::ranges::any_of(std::array{"code", "item", "product", "sku"}, [&](const char* word) {
    return lower.find(word) != std::string::npos;
  });
}

// A column's different texts, read in one order.
struct DateReading {
  DateOrder order = DateOrder::kUnknown;
  std::vector<double> seconds;  // NaN for a text that does not fit, or is missing.
  size_t rows = 0;              // Those that fit.
  double span = 0;
};

class TimeColumnReader {
 public:
  TimeColumnReader(data::RawTable& table, size_t index)
      : table_(table),
        index_(index),
        texts_(table.columns[index].texts),
        values_(table.rows.owned.data() + index, table.rows.rows(), 1, table.columns.size()),
        counts_(texts_.size()) {
    for (size_t row = 0; row < values_.rows(); ++row) {
      if (!std::isnan(values_(row, 0))) ++counts_[TextOf(row)];
    }
  }

  // Whether at least half of the cells are spelled like times.
  bool Scan() {
    const bool reads_periods =
        table_.rules.reads_periods && !IsNamedLikeACode(table_.columns[index_].name);
    size_t other_rows = 0;
    std::array<size_t, 3> rows_of_kind = {};
    for (size_t i = 0; i < texts_.size(); ++i) {
      std::optional<WrittenTime>& time = times_.emplace_back(ScanTime(texts_[i]));
      if (time && time->is_period && !reads_periods) time.reset();
      const bool is_unknown = table_.rules.reads_words_as_gaps && IsWordForUnknown(texts_[i]);
      if (is_unknown) unknown_words_.push_back(Lowercase(texts_[i]));
      if (is_unknown || IsMissingTime(texts_[i])) counts_[i] = 0;
      (time ? rows_of_kind.at(static_cast<size_t>(time->kind)) : other_rows) += counts_[i];
      rows_ += counts_[i];
      if (2 * other_rows > values_.rows()) return false;
    }
    kind_ = static_cast<data::Times>(std::ranges::max_element(rows_of_kind) - rows_of_kind.begin());
    return kind_ != data::Times::kNone;
  }

  void Convert(const TimeReading& how) {
    const Progress& progress = how.progress;
    const std::vector<DateReading> readings = BestReadings(how.order);
    const DateReading& reading = readings.front();
    const bool skips_slips = how.bad_rows != nullptr && HasFewSlips(reading);
    if (reading.rows < rows_ && !skips_slips) return RefuseOrWarnOfSlips(reading, progress);
    if (readings.size() > 1) throw OrderIsOpen(readings);
    if (reading.order != DateOrder::kUnknown) {
      progress.Note(fmt::format("The dates of column {} are read as {}.", Name(), Words(reading)));
    }
    std::vector<double> seconds(values_.rows(), kNoTime);
    for (size_t row = 0; row < seconds.size(); ++row) {
      if (std::isnan(values_(row, 0))) continue;
      seconds[row] = reading.seconds[TextOf(row)];
      if (skips_slips && IsSlip(reading, TextOf(row))) how.bad_rows->push_back(row);
    }
    const bool has_clock =
        std::ranges::any_of(times_, [](const auto& time) { return time && time->clock != 0; });
    data::RawColumn& column = table_.columns[index_];
    column = {.name = column.name,
              .origin = kind_ == data::Times::kDates ? data::MiddleOf(seconds) : 0,
              .times = kind_,
              .date_order = reading.order,
              .has_clock = has_clock,
              .other_words = unknown_words_};
    data::WriteFromOrigin(seconds, column.origin, values_);
  }

 private:
  size_t TextOf(size_t row) const { return static_cast<size_t>(values_(row, 0)); }
  std::string Name() const { return data::NameOfColumn(table_, index_); }
  static std::string_view Words(const DateReading& reading) { return data::InWords(reading.order); }

  // The first cell whose text passes the test, and where it stands. There must be one.
  template <typename Test>
  std::string DescribeFirst(const Test& test) const {
    size_t row = 0;
    while (std::isnan(values_(row, 0)) || !test(TextOf(row))) ++row;
    return fmt::format("{}, column {}: {}", data::PlaceOfRow(table_, row), Name(),
                       Quoted(texts_[TextOf(row)]));
  }

  DateReading ReadIn(DateOrder order) const {
    DateReading reading{order, std::vector(texts_.size(), kNoTime)};
    double earliest = std::numeric_limits<double>::infinity();
    double latest = -earliest;
    for (size_t i = 0; i < texts_.size(); ++i) {
      const auto seconds =
          times_[i] && times_[i]->kind == kind_ ? times_[i]->Seconds(order) : std::nullopt;
      if (!seconds) continue;
      reading.seconds[i] = *seconds;
      reading.rows += counts_[i];
      earliest = std::min(earliest, *seconds);
      latest = std::max(latest, *seconds);
    }
    reading.span = latest - earliest;
    return reading;
  }

  // Those that fit the most rows.
  std::vector<DateReading> BestReadings(DateOrder given) const {
    if (std::ranges::none_of(times_,
                             [](const auto& time) { return time && time->order_is_open; })) {
      return {ReadIn(DateOrder::kUnknown)};
    }
    std::vector<DateReading> readings = {ReadIn(DateOrder::kDayMonthYear),
                                         ReadIn(DateOrder::kMonthDayYear),
                                         ReadIn(DateOrder::kYearMonthDay)};
    const size_t most = std::ranges::max_element(readings, {}, &DateReading::rows)->rows;
    std::erase_if(readings, [most](const DateReading& reading) { return reading.rows < most; });
    if (const auto asked = std::ranges::find(readings, given, &DateReading::order);
        asked != readings.end()) {
      return {*asked};
    }
    // 25/03/21 fits ymd too. But days taken for years spread a few years over thirty.
    if (readings.size() > 1 && readings.back().order == DateOrder::kYearMonthDay &&
        readings.back().span > 2 * readings.front().span) {
      readings.pop_back();
    }
    return readings;
  }

  Error OrderIsOpen(const std::vector<DateReading>& readings) const {
    return Error(fmt::format("{} could be {} or {}, and so could all dates of its column.",
                             DescribeFirst([this](size_t i) {
                               return times_[i] && times_[i]->order_is_open;
                             }),
                             Words(readings[0]), Words(readings[1])),
                 fmt::format("Say which with --date-order {} or --date-order {}. If they are not "
                             "dates, name the column in --categorical.",
                             data::Name(readings[0].order), data::Name(readings[1].order)),
                 "date-order");
  }

  bool IsSlip(const DateReading& reading, size_t text) const {
    return counts_[text] > 0 && std::isnan(reading.seconds[text]);
  }

  bool HasFewSlips(const DateReading& reading) const {
    const auto different =
        std::ranges::count_if(reading.seconds, [](double x) { return !std::isnan(x); });
    return different > 10 && 10 * reading.rows >= 9 * rows_;
  }

  void RefuseOrWarnOfSlips(const DateReading& reading, const Progress& progress) const {
    if (2 * reading.rows <= rows_) return;
    const std::string slip = DescribeFirst([&](size_t i) { return IsSlip(reading, i); });
    const char* what = kind_ == data::Times::kDates ? "a date" : "a time of day";
    if (HasFewSlips(reading)) {
      throw Error(fmt::format("{} is not {}, unlike most of its column.", slip, what),
                  "Mend the cell or empty it. Or read the column as text with --categorical, "
                  "leave it out with --ignore, or leave such rows out with --skip-invalid.",
                  "categorical");
    }
    progress.Note(fmt::format(
        "Warning: {} is not {} like the others, so its column is read as text.", slip, what));
  }

  data::RawTable& table_;
  size_t index_;
  const std::vector<std::string>& texts_;
  MatrixView<float> values_;    // The column, whose values are indices into `texts_`.
  std::vector<size_t> counts_;  // The rows of each text.
  std::vector<std::optional<WrittenTime>> times_;
  std::vector<std::string> unknown_words_;
  size_t rows_ = 0;  // Those that are not missing.
  data::Times kind_ = data::Times::kNone;
};

}  // namespace

void ReadColumnAsTimes(data::RawTable& table, size_t index, const TimeReading& how) {
  TimeColumnReader reader(table, index);
  if (reader.Scan()) reader.Convert(how);
}

}  // namespace neural::io
