#include "neural/core/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "core/os/machine.h"
#include "neural/core/error.h"

namespace neural {
namespace {

constexpr size_t kMostThreads = 1024;

// A waiting thread spins through the usual gap between two loops. Then it keeps offering its core,
// in case the thread that it waits for has none, and only after a long gap does it sleep: waking
// can take as long as a whole training step.
constexpr std::chrono::microseconds kSpinTime{20};
constexpr std::chrono::microseconds kYieldTime{1000};

void PauseCore() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Returns once `value` differs from `old`.
void AwaitChange(const std::atomic<uint32_t>& value, uint32_t old) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (Clock::duration waited{}; waited < kYieldTime; waited = Clock::now() - start) {
    if (waited > kSpinTime) std::this_thread::yield();
    for (int spin = 0; spin < 32; ++spin) {
      if (value.load(std::memory_order_acquire) != old) return;
      PauseCore();
    }
  }
  value.wait(old, std::memory_order_acquire);
}

// The unclaimed tasks of one thread. Both ends live in one word, so that a claim is one exchange,
// and a worker that wakes late can only ever claim a task of the loop now running.
class alignas(64) TaskRun {
 public:
  void Fill(uint64_t begin, uint64_t end) {
    ends_.store(end << 32U | begin, std::memory_order_release);
  }

  // The owner takes from the front and helpers from the back, so the owner keeps its own data.
  bool Claim(bool from_front, size_t& task) {
    uint64_t ends = ends_.load(std::memory_order_relaxed);
    while (true) {
      const uint64_t begin = ends & UINT32_MAX;
      const uint64_t end = ends >> 32U;
      if (begin == end) return false;
      task = from_front ? begin : end - 1;
      const uint64_t rest = from_front ? ends + 1 : ends - (uint64_t{1} << 32U);
      if (ends_.compare_exchange_weak(ends, rest, std::memory_order_acquire)) return true;
    }
  }

 private:
  std::atomic<uint64_t> ends_{0};
};

}  // namespace

class ThreadPool::Workers {
 public:
  explicit Workers(size_t count) : runs_(count) {
    try {
      for (size_t self = 1; self < count; ++self) {
        threads_.emplace_back([this, self] { Serve(self); });
      }
    } catch (const std::system_error& failure) {
      Stop();
      throw Error("Cannot start " + std::to_string(count) + " threads: " + failure.what() + ".",
                  "Ask for fewer with --threads.", "threads");
    }
  }
  ~Workers() { Stop(); }

  size_t count() const { return runs_.size(); }
  bool forked() const { return fork_depth_ != ForkDepth(); }

  // False, with nothing done, when another loop is running.
  bool TryRun(size_t tasks, const void* task, Call call) {
    if (in_use_.exchange(true, std::memory_order_acquire)) return false;
    task_ = task;
    call_ = call;
    unfinished_.store(static_cast<uint32_t>(tasks), std::memory_order_relaxed);
    for (size_t i = 0; i < count(); ++i) {
      runs_[i].Fill((tasks * i + count() - 1) / count(), (tasks * (i + 1) + count() - 1) / count());
    }
    loop_.fetch_add(1);
    loop_.notify_all();

    Work(0);
    while (const uint32_t left = unfinished_.load(std::memory_order_acquire)) {
      AwaitChange(unfinished_, left);
    }
    const std::exception_ptr failure = std::exchange(failure_, nullptr);
    in_use_.store(false, std::memory_order_release);
    if (failure) std::rethrow_exception(failure);
    return true;
  }

  void SetIdleStep(std::function<bool()> step) {
    {
      const std::lock_guard lock(idle_mutex_);
      idle_step_ = std::make_shared<const std::function<bool()>>(std::move(step));
      has_idle_step_ = true;
    }
    loop_.fetch_add(1);
    loop_.notify_all();
  }

 private:
  void Stop() {
    stopping_ = true;
    loop_.fetch_add(1);
    loop_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void Serve(size_t self) {
    for (uint32_t seen = 0;;) {
      AwaitChange(loop_, seen);
      seen = loop_.load();
      if (stopping_) return;
      Work(self);
      if (has_idle_step_) TakeIdleSteps(seen);
    }
  }

  // Until another loop than `seen` begins.
  void TakeIdleSteps(uint32_t seen) {
    std::unique_lock lock(idle_mutex_);
    const auto step = idle_step_;
    lock.unlock();
    while (loop_.load() == seen) {
      if ((*step)()) continue;
      lock.lock();
      if (idle_step_ == step) has_idle_step_ = false;
      return;
    }
  }

  void Work(size_t self) {
    uint32_t done = 0;
    for (size_t offset = 0; offset < count(); ++offset) {
      TaskRun& run = runs_[(self + offset) % count()];
      for (size_t index = 0; run.Claim(offset == 0, index); ++done) Execute(index);
    }
    if (done > 0 && unfinished_.fetch_sub(done) == done) unfinished_.notify_one();
  }

  void Execute(size_t index) {
    try {
      call_(task_, index);
    } catch (...) {
      const std::lock_guard lock(failure_mutex_);
      if (!failure_ || index < failed_task_) {
        failure_ = std::current_exception();
        failed_task_ = index;
      }
    }
  }

  std::vector<TaskRun> runs_;
  std::vector<std::thread> threads_;
  const unsigned fork_depth_ = ForkDepth();
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  size_t failed_task_ = 0;
  const void* task_ = nullptr;
  Call call_ = nullptr;
  std::mutex idle_mutex_;
  std::shared_ptr<const std::function<bool()>> idle_step_;
  std::atomic<bool> has_idle_step_ = false;
  std::atomic<bool> in_use_ = false;
  std::atomic<bool> stopping_ = false;
  alignas(64) std::atomic<uint32_t> loop_ = 0;
  alignas(64) std::atomic<uint32_t> unfinished_ = 0;
};

ThreadPool::ThreadPool(size_t threads) {
  if (threads > kMostThreads) {
    throw Error("Cannot start " + std::to_string(threads) + " threads.",
                "Ask for at most " + std::to_string(kMostThreads) + ".");
  }
  // Small jobs make a pool of one for each call, which needs no system call.
  const size_t cores = threads == 1 ? 1 : UsableCores();
  threads_ = threads == 0 ? DefaultThreads() : threads;
  workers_ = std::make_unique<Workers>(std::min(threads_, cores));
}

ThreadPool::~ThreadPool() {
  // Joining threads that stayed behind in the parent would never return.
  if (workers_->forked()) std::ignore = workers_.release();
}

void ThreadPool::WhenIdle(std::function<bool()> step) {
  if (workers_->count() > 1 && !workers_->forked()) workers_->SetIdleStep(std::move(step));
}

void ThreadPool::Run(size_t count, const void* task, Call call) {
  const bool shareable =
      count > 1 && count <= UINT32_MAX && workers_->count() > 1 && !workers_->forked();
  if (shareable && workers_->TryRun(count, task, call)) return;
  for (size_t index = 0; index < count; ++index) call(task, index);
}

}  // namespace neural
