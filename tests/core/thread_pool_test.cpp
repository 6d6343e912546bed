#include "neural/core/thread_pool.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <set>
#include <thread>
#include <vector>

#include "support/error_message.h"

namespace neural {
namespace {

bool RunsEachTaskOnce(ThreadPool& pool, size_t count) {
  std::vector<int> runs(count);
  pool.ParallelFor(count, [&](size_t task) { ++runs[task]; });
  return runs == std::vector<int>(count, 1);
}

TEST(ThreadPool, RunsEachTaskOnce) {
  for (const size_t threads : {1, 2, 7}) {
    ThreadPool pool(threads);
    for (size_t count = 0; count < 200; ++count) ASSERT_TRUE(RunsEachTaskOnce(pool, count));
  }
}

TEST(ThreadPool, StartsNoMoreThreadsThanThereAreCores) {
  const size_t cores = ThreadPool().threads();
  ThreadPool pool(cores + 6);
  EXPECT_EQ(pool.threads(), cores + 6);
  std::vector<std::thread::id> runners(4 * pool.threads());
  pool.ParallelFor(runners.size(), [&](size_t task) {
    runners[task] = std::this_thread::get_id();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));  // Lets any other thread claim one.
  });
  EXPECT_LE(std::set(runners.begin(), runners.end()).size(), cores);
}

TEST(ThreadPool, RunsTasksAtTheSameTime) {
  if (ThreadPool().threads() < 2) GTEST_SKIP() << "This process may use only one core.";
  ThreadPool pool(2);
  std::array<std::thread::id, 2> runners;
  std::atomic<int> arrived = 0;
  pool.ParallelFor(2, [&](size_t task) {
    runners[task] = std::this_thread::get_id();
    for (++arrived; arrived < 2;) std::this_thread::yield();
  });
  EXPECT_NE(runners[0], runners[1]);
}

TEST(ThreadPool, RethrowsTheExceptionOfTheLowestTask) {
  ThreadPool pool(3);
  EXPECT_TRUE(testing::FailsSaying("task 10.", [&] {
    pool.ParallelFor(90, [](size_t task) {
      if (task >= 10) throw Error("task " + std::to_string(task) + ".");
    });
  }));
  EXPECT_TRUE(RunsEachTaskOnce(pool, 50));
}

TEST(ThreadPool, LoopsMayNestAndComeFromTwoThreads) {
  ThreadPool pool(3);
  std::atomic<int> sound = 0;
  const auto nested = [&] {
    pool.ParallelFor(20, [&](size_t /*task*/) { sound += RunsEachTaskOnce(pool, 9) ? 1 : 0; });
  };
  std::thread other(nested);
  nested();
  other.join();
  EXPECT_EQ(sound, 40);
}

TEST(ThreadPool, WorksAndEndsInTheChildOfAFork) {
  auto pool = std::make_unique<ThreadPool>(3);
  const pid_t child = fork();
  if (child == 0) {
    const bool sound = RunsEachTaskOnce(*pool, 100);
    pool.reset();
    _exit(sound ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace neural
