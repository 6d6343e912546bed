#include <gtest/gtest.h>

#include <utility>

#include "read/times/written_time.h"

namespace neural::io {
namespace {

using data::DateOrder;

constexpr double kThirdOfMay = 1'714'694'400;  // date -u -d 2024-05-03 +%s
constexpr double kQuarterPastTen = 36'900;

double SecondsOf(const char* text, DateOrder order = DateOrder::kUnknown) {
  const std::optional<WrittenTime> time = ScanTime(text);
  return time ? time->Seconds(order).value_or(-1) : -2;
}

TEST(ScanTime, ReadsTheUsualSpellingsOfADate) {
  for (const char* text : {"2024-05-03", " 2024/5/3 ", "2024.05.03", "3 May 2024", "03-MAY-24",
                           "03May2024", "May 3, 2024", "Friday, May 3rd, 2024", "2024-May-03",
                           "2024年5月3日", "2024-05-03 00:00:00", "2024-05-03T00:00Z"}) {
    EXPECT_EQ(SecondsOf(text), kThirdOfMay) << text;
  }
  for (const char* text : {"2024-05", "05/2024", "May 2024"}) {
    EXPECT_EQ(SecondsOf(text), kThirdOfMay - 2 * 86'400) << text;
  }
  EXPECT_EQ(SecondsOf("1969-12-31"), -86'400);
}

TEST(ScanTime, TakesAWeekOrQuarterForItsFirstDay) {
  // The days are those of Python's date.fromisocalendar.
  for (const auto& [text, day] : {std::pair("2024-W18", "2024-04-29"),
                                  {"2024w18", "2024-04-29"},
                                  {"W18 2024", "2024-04-29"},
                                  {"2024-W18-5", "2024-05-03"},
                                  {"2024W185", "2024-05-03"},
                                  {"2025-W01", "2024-12-30"},
                                  {"2020-W53-7", "2021-01-03"},
                                  {"2021-W1", "2021-01-04"},
                                  {"2022-W00", "2021-12-27"},
                                  {"2024-04-29/2024-05-05", "2024-04-29"},
                                  {"2024Q1", "2024-01-01"},
                                  {"2024-Q2", "2024-04-01"},
                                  {"Q4/2024", "2024-10-01"}}) {
    EXPECT_GT(SecondsOf(day), 0);
    EXPECT_EQ(SecondsOf(text), SecondsOf(day)) << text;
  }
  for (const char* text : {"Q1", "W18", "2024-W54", "2024-W18-8", "2024Q5", "2024Q0", "2024-W",
                           "2024Q12", "4711-W01", "2024-Q1-x", "2024-04-29/not a date"}) {
    EXPECT_EQ(SecondsOf(text), -2) << text;
  }
}

TEST(ScanTime, ReadsClocksAndZones) {
  for (const char* text :
       {"2024-05-03 10:15", "2024-05-03T10:15:00.000Z", "2024-05-03T12:15:00+02:00",
        "2024-05-03 05:15:00-05", "2024-05-03 15:45:00 +0530", "20240503T101500Z",
        "Fri, 03 May 2024 10:15:00 GMT", "Fri May  3 10:15:00 UTC 2024", "May 3, 2024 at 10:15 AM",
        "03/May/2024:10:15:00 +0000", "2024-05-03 6:15 am EDT"}) {
    EXPECT_EQ(SecondsOf(text), kThirdOfMay + kQuarterPastTen) << text;
  }
  for (const auto& [text, seconds] : {std::pair("10:15", kQuarterPastTen),
                                      {"12:00 AM", 0},
                                      {"12:30 pm", 45'000},
                                      {"0:00:01,5", 1.5}}) {
    EXPECT_EQ(ScanTime(text)->kind, data::Times::kTimesOfDay);
    EXPECT_EQ(SecondsOf(text), seconds) << text;
  }
}

TEST(ScanTime, LeavesTheOrderToTheColumn) {
  EXPECT_EQ(SecondsOf("03/05/2024"), -1);
  EXPECT_EQ(SecondsOf("3.5.2024", DateOrder::kDayMonthYear), kThirdOfMay);
  EXPECT_EQ(SecondsOf("5/3/24 10:15", DateOrder::kMonthDayYear), kThirdOfMay + kQuarterPastTen);
  EXPECT_EQ(SecondsOf("24-05-03", DateOrder::kYearMonthDay), kThirdOfMay);
  EXPECT_EQ(SecondsOf("13/05/2024", DateOrder::kMonthDayYear), -1);
  EXPECT_EQ(SecondsOf("2023-02-29"), -1);
}

TEST(ScanTime, TakesNoOtherTextForATime) {
  for (const char* text : {"",         "May",         "Monday",      "2024",     "1.2.10",
                           "10.0.0.1", "3:1",         "25:00",       "10:61",    "09:00-12:00",
                           "18-25",    "555-12-3456", "4711-01-02",  "May 3",    "A-01-02-03",
                           "1 2 2024", "12.2024",     "2024-05-03x", "20240503", "1/2"}) {
    EXPECT_EQ(SecondsOf(text), -2) << text;
  }
}

}  // namespace
}  // namespace neural::io
