#include "core/os/early_loop.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/os/machine.h"
#include "neural/core/error.h"

namespace neural {
namespace {

TEST(EarlyLoop, RunsEachTaskOnceBesideOtherLoops) {
  for (const size_t threads : {1, 2, 7}) {
    ThreadPool pool(threads);
    for (size_t count = 0; count < 100; ++count) {
      std::vector<int> runs(3 * count);
      EarlyLoop first;
      EarlyLoop second;
      first.Start(pool, count, [&](size_t task) { ++runs[task]; });
      second.Start(pool, count, [&](size_t task) { ++runs[count + task]; });
      pool.ParallelFor(count, [&](size_t task) { ++runs[2 * count + task]; });
      first.Finish(pool);
      second.Finish(pool);
      ASSERT_EQ(runs, std::vector<int>(3 * count, 1));
    }
  }
}

TEST(EarlyLoop, RethrowsTheLowestFailureAndOutlivesItsPool) {
  EarlyLoop loop;
  loop.Start(*std::make_unique<ThreadPool>(2), 50, [](size_t task) {
    if (task % 10 == 7) throw Error(std::to_string(task));
  });
  ThreadPool other(2);
  try {
    loop.Finish(other);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.cause(), "7");
  }
}

TEST(EarlyLoop, BeginsUnaskedAndEndsOnlyAfterItsRunningTask) {
  if (UsableCores() < 2) GTEST_SKIP() << "needs two cores";
  ThreadPool pool(2);
  std::atomic<int> begun = 0;
  std::atomic<int> ended = 0;
  {
    EarlyLoop loop;
    loop.Start(pool, 10'000, [&](size_t) {
      ++begun;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      ++ended;
    });
    while (begun == 0) std::this_thread::yield();
  }
  EXPECT_EQ(ended, begun);
  EXPECT_LT(begun, 10'000);
}

}  // namespace
}  // namespace neural
