#include "read/times/written_time.h"

#include <algorithm>
#include <chrono>
#include <span>
#include <string>
#include <utility>

#include "core/text.h"
#include "read/table/cell.h"

namespace neural::io {
namespace {

constexpr size_t kLongestTimeText = 64;

constexpr std::array<std::string_view, 12> kMonthNames = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdayNames = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

// Those of ISO 8601 and of e-mail, and Europe's, with their hours east of UTC.
constexpr auto kZones = std::to_array<std::pair<std::string_view, int>>({{"z", 0},
                                                                         {"utc", 0},
                                                                         {"gmt", 0},
                                                                         {"est", -5},
                                                                         {"edt", -4},
                                                                         {"cst", -6},
                                                                         {"cdt", -5},
                                                                         {"mst", -7},
                                                                         {"mdt", -6},
                                                                         {"pst", -8},
                                                                         {"pdt", -7},
                                                                         {"bst", 1},
                                                                         {"cet", 1},
                                                                         {"cest", 2}});

// Words that say nothing, as in "the 3rd of May at 10:00" or "2024年5月3日".
constexpr auto kFillerWords =
    std::to_array<std::string_view>({"t", "st", "nd", "rd", "th", "of", "at", "年", "月", "日"});

// The place, from 1, of the name that `word` spells out or cuts short; 0 for none.
int FindShortened(std::span<const std::string_view> names, std::string_view word) {
  for (size_t i = 0; i < names.size() && word.size() >= 3; ++i) {
    if (names[i].starts_with(word) && (word.size() <= 4 || word == names[i]))
      return static_cast<int>(i + 1);
  }
  return 0;
}

int FullYear(int year) { return year >= 100 ? year : year + (year < 69 ? 2000 : 1900); }

// Weeks begin on Monday, and the first is the one with the 4th of January.
std::array<int, 3> DateInIsoWeek(int year, int week, int weekday) {
  namespace chrono = std::chrono;
  const chrono::sys_days fourth = chrono::year(year) / 1 / 4;
  const chrono::year_month_day date = fourth - (chrono::weekday(fourth) - chrono::Monday) +
                                      chrono::days(7 * (week - 1) + weekday - 1);
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

struct Digits {
  int value = 0;
  size_t count = 0;
};

// Takes a text in lower case apart, from left to right.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  std::optional<WrittenTime> Scan() {
    while (!rest_.empty()) {
      const bool fits = StartsWithDigit() ? TakeNumber() : TakeWordOrMark();
      if (!fits) return std::nullopt;
    }
    if (numbers_found_ == 0 && month_ == 0 && has_clock_) {
      time_.kind = data::Times::kTimesOfDay;
      return time_;
    }
    return (month_ != 0 ? SettleNamedMonth() : SettleNumbers()) ? std::optional(time_)
                                                                : std::nullopt;
  }

  // As in 2024-W05, 2024-W05-3, 2024Q1 or Q1 2024.
  std::optional<WrittenTime> ScanWeekOrQuarter() {
    Digits year = TakeDigits(4);
    if (year.count > 0) TakePeriodMark();
    const bool is_week = Take("w");
    if (!is_week && !Take("q")) return std::nullopt;
    if (!StartsWithDigit()) return std::nullopt;
    const int number = TakeDigits(is_week ? 2 : 1).value;
    // strftime calls the days before the first week "week 0".
    const bool exists = is_week ? number <= 53 : number >= 1 && number <= 4;
    TakePeriodMark();
    if (year.count == 0) year = TakeDigits(4);
    const int weekday = is_week && StartsWithDigit() ? TakeDigits(1).value : 1;
    if (!rest_.empty() || !IsYear(year) || !exists || weekday < 1 || weekday > 7) {
      return std::nullopt;
    }
    return WrittenTime{.date = is_week ? DateInIsoWeek(year.value, number, weekday)
                                       : std::array{year.value, 3 * number - 2, 1},
                       .is_period = true};
  }

 private:
  static bool IsLetter(char c) {
    return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
  }
  bool StartsWithDigit() const { return !rest_.empty() && IsDigit(rest_.front()); }

  bool Take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  void TakePeriodMark() {
    if (!Take("-") && !Take("/")) Take(" ");
  }

  Digits TakeDigits(size_t most) {
    Digits digits;
    for (; digits.count < most && StartsWithDigit(); ++digits.count, rest_.remove_prefix(1)) {
      digits.value = 10 * digits.value + (rest_.front() - '0');
    }
    return digits;
  }

  std::string_view TakeWord() {
    const std::string_view word =
        rest_.substr(0, std::ranges::find_if_not(rest_, IsLetter) - rest_.begin());
    rest_.remove_prefix(word.size());
    return word;
  }

  bool AddNumber(Digits digits) {
    if (numbers_found_ == numbers_.size()) return false;
    numbers_[numbers_found_++] = digits;
    return true;
  }

  bool TakeNumber() {
    const Digits digits = TakeDigits(8);
    if (digits.count == 8) {  // As in 20240503T101500.
      return Take("t") && AddNumber({digits.value / 10'000, 4}) &&
             AddNumber({digits.value / 100 % 100, 2}) && AddNumber({digits.value % 100, 2}) &&
             TakeClock(TakeDigits(2).value, "");
    }
    if (digits.count <= 2 && Take(":")) return TakeClock(digits.value, ":");
    // A web server's log puts a colon between the year and the hour.
    if (digits.count == 4 && month_ != 0) Take(":");
    return AddNumber(digits);
  }

  // From the minutes on.
  bool TakeClock(int hour, std::string_view colon) {
    const Digits minutes = TakeDigits(2);
    if (std::exchange(has_clock_, true) || minutes.count != 2 || minutes.value > 59) return false;
    double seconds = 0;
    if (Take(colon) && StartsWithDigit()) {
      const Digits whole = TakeDigits(2);
      if (whole.count != 2 || whole.value > 60) return false;
      seconds = whole.value;
      const bool has_fraction = Take(".") || Take(",");
      for (double unit = 0.1; has_fraction && StartsWithDigit(); unit /= 10) {
        seconds += unit * TakeDigits(1).value;
      }
    }
    if (StartsWithDigit()) return false;
    if (!Take(" ")) Take("\u202f");
    const bool is_morning = Take("am") || Take("a.m.");
    if (is_morning || Take("pm") || Take("p.m.")) {
      if (hour > 12) return false;
      hour = hour % 12 + (is_morning ? 0 : 12);
    }
    time_.clock = 3600.0 * hour + 60.0 * minutes.value + seconds;
    return time_.clock < 86'401 && TakeZone();
  }

  bool TakeZone() {
    Take(" ");
    const std::string_view before = rest_;
    const auto* zone =
        std::ranges::find(kZones, TakeWord(), &std::pair<std::string_view, int>::first);
    if (zone == kZones.end()) rest_ = before;
    const bool is_east = Take("+");
    if (!is_east && !Take("-")) {
      if (zone != kZones.end()) time_.clock -= 3600.0 * zone->second;
      return true;
    }
    // Without a date, 09:00-12:00 is more likely a span than a time and its zone.
    if (numbers_found_ == 0) return false;
    const Digits hours = TakeDigits(2);
    Take(":");
    const Digits minutes = TakeDigits(2);
    time_.clock -= (is_east ? 1 : -1) * (3600.0 * hours.value + 60.0 * minutes.value);
    return hours.count > 0 && hours.value <= 14 && minutes.value < 60 && !StartsWithDigit();
  }

  bool TakeWordOrMark() {
    const std::string_view word = TakeWord();
    if (word.empty()) {
      const char mark = rest_.front();
      rest_.remove_prefix(1);
      if (numbers_found_ == 1 && first_mark_ == 0) first_mark_ = mark;
      const bool follows_something =
          numbers_found_ > 0 || month_ != 0 || has_clock_ || has_weekday_;
      return follows_something && std::string_view(" ,./-").find(mark) != std::string_view::npos;
    }
    if (const int month = FindShortened(kMonthNames, word))
      return std::exchange(month_, month) == 0;
    if (FindShortened(kWeekdayNames, word) != 0) return !std::exchange(has_weekday_, true);
    return numbers_found_ > 0 && std::ranges::find(kFillerWords, word) != kFillerWords.end();
  }

  // Numbers from other centuries are more likely codes. Databases write 0001 and 9999 for "never".
  static bool IsYear(Digits digits) {
    return digits.count == 4 && ((digits.value >= 1600 && digits.value < 3000) ||
                                 digits.value == 1 || digits.value == 9999);
  }

  bool SettleNamedMonth() {
    auto [day, year, unused] = numbers_;
    if (numbers_found_ == 1) year = std::exchange(day, {1, 1});
    if (day.count == 4) std::swap(day, year);
    time_.date = {year.count == 2 ? FullYear(year.value) : year.value, month_, day.value};
    return numbers_found_ < 3 && day.count <= 2 &&
           (IsYear(year) || (year.count == 2 && numbers_found_ == 2));
  }

  bool SettleNumbers() {
    const auto [first, second, third] = numbers_;
    time_.date = {first.value, second.value, third.value};
    if (first_mark_ == ' ' || first_mark_ == ',' || second.count > 4) return false;
    if (numbers_found_ == 2) {  // A month, as in 2024-05 or 05/2024.
      const bool year_first = first.count == 4;
      time_.date = {(year_first ? first : second).value, (year_first ? second : first).value, 1};
      return first_mark_ != '.' && !has_clock_ && first.count + second.count == 6 &&
             IsYear(year_first ? first : second);
    }
    if (numbers_found_ != 3 || second.count > 2) return false;
    if (IsYear(first)) return third.count <= 2;
    time_.order_is_open = true;
    // 1.2.10 is a version.
    const bool may_be_short = first_mark_ != '.' || (first.count == 2 && second.count == 2);
    return first.count <= 2 &&
           ((IsYear(third) && third.value > 1) || (third.count == 2 && may_be_short));
  }

  std::string_view rest_;
  WrittenTime time_;
  std::array<Digits, 3> numbers_;
  size_t numbers_found_ = 0;
  char first_mark_ = 0;  // What follows the first number.
  int month_ = 0;        // If it is named.
  bool has_clock_ = false;
  bool has_weekday_ = false;
};

// As pandas writes a week: 2024-01-01/2024-01-07.
std::optional<WrittenTime> ScanSpanOfDays(std::string_view text) {
  constexpr size_t kDateLength = 10;
  if (text.size() != 2 * kDateLength + 1 || text[kDateLength] != '/') return std::nullopt;
  std::optional<WrittenTime> first = TimeScanner(text.substr(0, kDateLength)).Scan();
  if (!first || !TimeScanner(text.substr(kDateLength + 1)).Scan()) return std::nullopt;
  first->is_period = true;
  return first;
}

}  // namespace

std::optional<double> WrittenTime::Seconds(data::DateOrder order) const {
  auto [year, month, day] = date;
  if (order_is_open) {
    if (order == data::DateOrder::kUnknown) return std::nullopt;
    if (order != data::DateOrder::kYearMonthDay) std::swap(year, day);
    if (order == data::DateOrder::kMonthDayYear) std::swap(month, day);
    year = FullYear(year);
  }
  if (day > 31 || month > 12) return std::nullopt;
  const std::chrono::year_month_day civil = std::chrono::year(year) / month / day;
  if (!civil.ok()) return std::nullopt;
  return 86'400.0 * static_cast<double>(std::chrono::sys_days(civil).time_since_epoch().count()) +
         clock;
}

std::optional<WrittenTime> ScanTime(std::string_view text) {
  text = Trimmed(text);
  if (text.size() > kLongestTimeText) return std::nullopt;
  const std::string lower = Lowercase(text);
  if (const auto time = TimeScanner(lower).Scan()) return time;
  if (const auto period = TimeScanner(lower).ScanWeekOrQuarter()) return period;
  return ScanSpanOfDays(lower);
}

bool IsMissingTime(std::string_view text) {
  text = Trimmed(text);
  return text == "NaT" || text.starts_with("0000-00-00");
}

}  // namespace neural::io
