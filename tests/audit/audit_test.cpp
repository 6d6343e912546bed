#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>

#include "audit/log_monitor.h"
#include "neural/core/random.h"
#include "support/error_message.h"

namespace neural::metrics {
namespace {

using WrongWhen = std::function<bool(int)>;

// Rows 1 to `rows`, all accepted and checked under one promise of 99%.
Audit AuditOfStream(const WrongWhen& wrong, int rows, int batch, const AuditOptions& options = {}) {
  LogMonitor monitor({{.target = 0.99, .certified_rows = 10, .certified_decided = 5}}, options,
                     std::nullopt);
  int row = 0;
  const auto name = [&] { return std::to_string(row); };
  while (row < rows) {
    monitor.CountRow(Side::kAccepted);
    monitor.CountFor(0, true);
    if (wrong(++row)) {
      monitor.CountWrong({.id = name()});
    } else {
      monitor.CountRight(0);
    }
    if (row % batch == 0) monitor.EndBatch(name);
  }
  return std::move(monitor).Finish(name);
}

TEST(Audit, GivesTheTestVectors) {
  struct Vector {
    WrongWhen wrong;
    int batch;
    double at_100, at_2000;
    int first_alarm;
    double at_alarm;
  };
  const std::vector<Vector> vectors = {
      {[](int) { return false; }, 1, 0.864448486, 0.244310971},
      {[](int i) { return i % 100 == 0; }, 1, 1.00802678, 0.445342949},
      {[](int i) { return i % 20 == 0; }, 1, 5.06024636, 1.88808302e34, 160, 38.9968418},
      {[](int i) { return i % 20 == 0; }, 100, 6.67671879, 2.85143657e34, 200, 247.728379},
      {[](int i) { return i > 1000 && i % 20 == 0; }, 1, 0.864448486, 1.24537816e15, 1220,
       21.9836079}};
  for (const Vector& vector : vectors) {
    EXPECT_NEAR(AuditOfStream(vector.wrong, 100, vector.batch).evidence() / vector.at_100, 1, 1e-7);
    const Audit audit = AuditOfStream(vector.wrong, 2000, vector.batch);
    EXPECT_NEAR(audit.evidence() / vector.at_2000, 1, 1e-7);
    ASSERT_EQ(audit.alarm(), vector.first_alarm > 0);
    if (!audit.alarm()) continue;
    EXPECT_EQ(audit.first_alarm()->alarm->at.checked, vector.first_alarm);
    EXPECT_NEAR(audit.first_alarm()->alarm->standing.evidence / vector.at_alarm, 1, 1e-7);
  }
}

TEST(Audit, AnEmptyLogHasEvidenceOne) {
  const Audit audit = AuditOfStream({}, 0, 1);
  EXPECT_EQ(audit.evidence(), 1);
  EXPECT_TRUE(audit.timeline.empty());
}

TEST(Audit, AnAlarmStaysRaisedAndEvidenceStaysFinite) {
  const Audit recovered = AuditOfStream([](int i) { return i <= 10; }, 20'000, 1);
  EXPECT_TRUE(recovered.alarm());
  EXPECT_LT(recovered.evidence(), 1);
  EXPECT_NEAR(AuditOfStream([](int) { return true; }, 9000, 3000).evidence() / 1e100, 1, 1e-9);
}

TEST(Audit, TheOnsetIsTheFirstErrorOfTheFallAndNoEarlierOne) {
  const auto wrong = [](int i) { return i % (i > 5000 ? 10 : 400) == 0; };
  const Alarm alarm = *AuditOfStream(wrong, 6000, 1).promises[0].alarm;
  EXPECT_EQ(alarm.onset.name, "5010");
  EXPECT_EQ(alarm.before_onset.checked, 5009);
  EXPECT_EQ(alarm.before_onset.wrong, 12);
}

TEST(Audit, KeepsAnEvenTimelineAndTheLatestWrongRows) {
  const Audit audit = AuditOfStream([](int i) { return i % 4 == 0; }, 10'001, 1);
  ASSERT_EQ(audit.timeline.size(), 10'001 / 128 + 1);
  for (size_t i = 0; i < audit.timeline.size(); ++i) {
    const int64_t row = std::min<int64_t>(128 * (i + 1), 10'001);
    EXPECT_EQ(audit.timeline[i].name, std::to_string(row));
    EXPECT_EQ(audit.promises[0].history[i].wrong, row / 4);
  }
  ASSERT_EQ(audit.wrong_rows.size(), 1000);
  for (int i = 0; i < 1000; ++i) EXPECT_EQ(audit.wrong_rows[i].id, std::to_string(10'000 - 4 * i));
}

enum class Label { kRight, kWrong, kAwaited };

// Batches of 100 marked rows, under one promise of 99%.
Audit AuditOfMarkedRows(const std::function<Label(int)>& label, int batches, int64_t wait = 0) {
  LogMonitor monitor({{.target = 0.99}}, {.wait = wait}, std::nullopt);
  const auto name = [] { return std::string("a day"); };
  for (int row = 1; row <= 100 * batches; ++row) {
    monitor.CountRow(Side::kAccepted);
    monitor.CountFor(0, true);
    const Label known = label(row);
    if (known == Label::kRight) monitor.CountRight(0);
    if (known == Label::kWrong) monitor.CountWrong({});
    if (known == Label::kAwaited) monitor.CountAwaited(0);
    if (row % 100 == 0) monitor.EndBatch(name);
  }
  return std::move(monitor).Finish(name);
}

TEST(AwaitedLabels, GiveTheTestVector) {
  const auto label = [](int i) {
    if (i % 100 == 0) return Label::kWrong;
    return i > 1000 && i % 10 != 1 ? Label::kAwaited : Label::kRight;
  };
  const Audit audit = AuditOfMarkedRows(label, 20);
  EXPECT_NEAR(audit.evidence() / 0.418782892, 1, 1e-7);
  EXPECT_EQ(audit.awaited_labels, 890);
  EXPECT_EQ(audit.checked, 1110);
  EXPECT_EQ(audit.oldest_awaited->batch, 11);
  EXPECT_EQ(audit.verdict(), AuditVerdict::kCannotTell);
  EXPECT_EQ(AuditOfMarkedRows(label, 20, 9).verdict(), AuditVerdict::kCannotTell);
  EXPECT_EQ(AuditOfMarkedRows(label, 20, 10).verdict(), AuditVerdict::kNoAlarm);
}

// The audit of day `today`, when right and wrong rows wait so many days for a label on average.
AuditVerdict VerdictOnDay(int today, int run, double error_rate, double right_wait,
                          double wrong_wait) {
  Random random(3, run);
  const auto label = [&](int row) {
    const bool wrong = random.Uniform() < error_rate;
    const double wait = -std::log1p(-random.Uniform()) * (wrong ? wrong_wait : right_wait);
    const int day = 1 + (row - 1) / 100;
    if (day + wait > today) return Label::kAwaited;
    return wrong ? Label::kWrong : Label::kRight;
  };
  return AuditOfMarkedRows(label, today).verdict();
}

TEST(AwaitedLabels, RaiseNoFalseAlarmWhicheverComeFirst) {
  for (const auto& [right_wait, wrong_wait] : {std::pair(10.0, 0.0), std::pair(0.0, 10.0)}) {
    int alarms = 0;
    for (int run = 0; run < 200; ++run) {
      bool rang = false;
      for (const int today : {2, 5, 10, 20, 60}) {
        rang =
            rang || VerdictOnDay(today, run, 0.01, right_wait, wrong_wait) == AuditVerdict::kAlarm;
      }
      alarms += rang ? 1 : 0;
    }
    std::cout << "false alarms in 200 logs: " << alarms << '\n';
    EXPECT_LE(alarms, 16);  // 10, and two standard deviations.
  }
}

TEST(AwaitedLabels, OfWrongRowsNeverLeaveAFallGreen) {
  for (int run = 0; run < 100; ++run) {
    EXPECT_NE(VerdictOnDay(5, run, 0.1, 0, 300), AuditVerdict::kNoAlarm);
  }
}

TEST(CoverageMonitor, GivesTheTestVectors) {
  using Change = CoverageMonitor::Change;
  const auto first_change = [](int accepted) {
    CoverageMonitor monitor(10'000, 7000, 0.05);
    for (int batch = 1; batch <= 20; ++batch) {
      const Change change = monitor.Add(1000, accepted);
      if (change != Change::kNone) return std::pair(change, batch);
    }
    return std::pair(Change::kNone, 0);
  };
  EXPECT_NEAR(CoverageMonitor(10'000, 7000, 0.05).expected().lower, 0.685197928, 1e-9);
  EXPECT_NEAR(CoverageMonitor(10'000, 7000, 0.05).expected().upper, 0.714802072, 1e-9);
  EXPECT_EQ(first_change(700), std::pair(Change::kNone, 0));
  EXPECT_EQ(first_change(660), std::pair(Change::kFell, 5));
  EXPECT_EQ(first_change(600), std::pair(Change::kFell, 1));
  EXPECT_EQ(first_change(780), std::pair(Change::kRose, 1));
}

TEST(CoverageMonitor, AllowsForRowsInGroupsThatAreAllAlike) {
  const auto warnings = [](double later_share) {
    int count = 0;
    for (int run = 0; run < 200; ++run) {
      Random random(4, run);
      const auto accepted = [&random](int groups, double share) {
        int rows = 0;
        for (int group = 0; group < groups; ++group) rows += random.Uniform() < share ? 20 : 0;
        return rows;
      };
      CoverageMonitor monitor(20 * 300, accepted(300, 0.7), 0.05, 20);
      bool warned = false;
      for (int batch = 0; batch < 40 && !warned; ++batch) {
        warned = monitor.Add(20 * 25, accepted(25, later_share)) != CoverageMonitor::Change::kNone;
      }
      count += warned ? 1 : 0;
    }
    return count;
  };
  EXPECT_LE(warnings(0.7), 10);
  EXPECT_EQ(warnings(0.4), 200);
}

TEST(CoverageMonitor, LeavesOutADirectionInWhichThereIsNoRoom) {
  EXPECT_EQ(CoverageMonitor(1000, 990, 0.05).Add(100'000, 100'000), CoverageMonitor::Change::kNone);
  EXPECT_EQ(CoverageMonitor(1000, 10, 0.05).Add(100'000, 0), CoverageMonitor::Change::kNone);
}

// The labels until the alarm, with a look every 10; 0 if there is none within `most`.
int LabelsUntilAlarm(RateMonitor& monitor, double error_rate, int most, Random& random) {
  const auto gap = [&] {
    return 1 + std::floor(std::log1p(-random.Uniform()) / std::log1p(-error_rate));
  };
  double next_error = gap();
  for (int labels = 10; labels <= most; labels += 10) {
    int errors = 0;
    for (; next_error <= labels; ++errors) next_error += gap();
    if (monitor.Add(10, errors) >= 20) return labels;
  }
  return 0;
}

int MedianDelay(int good_labels, double error_rate, int runs) {
  std::vector<int> delays;
  for (int run = 0; run < runs; ++run) {
    Random random(2, run);
    RateMonitor monitor(0.01);
    if (LabelsUntilAlarm(monitor, 0.005, good_labels, random) != 0) continue;
    delays.push_back(LabelsUntilAlarm(monitor, error_rate, 100'000, random));
  }
  std::ranges::sort(delays);
  EXPECT_GT(delays.front(), 0);
  return delays[delays.size() / 2];
}

TEST(RateMonitor, RingsFalselyInAtMostOneRunInTwenty) {
  int alarms = 0;
  for (int run = 0; run < 1000; ++run) {
    Random random(1, run);
    RateMonitor monitor(0.01);
    alarms += LabelsUntilAlarm(monitor, 0.01, 100'000, random) > 0 ? 1 : 0;
  }
  EXPECT_LE(alarms, 64);  // 50, and two standard deviations.
}

TEST(RateMonitor, AGoodPastDoesNotBuryAFall) { EXPECT_LE(MedianDelay(100'000, 0.05, 200), 450); }

TEST(DetectionPlan, AgreesWithTheDelaysOfAMonitorThatLivedThroughTheLog) {
  for (const int rows : {0, 50'000}) {
    const auto wrong = [](int i) { return i % 200 == 0; };
    const DetectionPlan plan =
        *AuditOfStream(wrong, rows, 10, {.detect = 0.97, .within = 20'000}).plan;
    const double delay = MedianDelay(rows, 0.03, 300);
    EXPECT_NEAR(*plan.checked_rows, delay, 0.15 * delay);
    EXPECT_GT(*plan.checked_rows_at_most, *plan.checked_rows);
    // With no log, the policy's own coverage of a half stands in.
    EXPECT_DOUBLE_EQ(plan.share(), *plan.checked_rows / (rows == 0 ? 10'000.0 : 20'000.0));
  }
}

TEST(DetectionPlan, NeedsAFallThatCanBeNoticed) {
  EXPECT_EQ(AuditOfStream({}, 0, 1, {.detect = 0.9899}).plan->checked_rows, std::nullopt);
  EXPECT_TRUE(
      testing::FailsSaying("is no fall", [] { AuditOfStream({}, 0, 1, {.detect = 0.99}); }));
}

}  // namespace
}  // namespace neural::metrics
