#include "core/os/early_loop.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <utility>
#include <vector>

namespace neural {

class EarlyLoop::Tasks {
 public:
  Tasks(size_t count, std::function<void(size_t)> task)
      : task_(std::move(task)), failures_(count) {}

  // False if none was left.
  bool RunNext() {
    const size_t index = next_.fetch_add(1);
    if (index >= failures_.size()) return false;
    try {
      task_(index);
    } catch (...) {
      failures_[index] = std::current_exception();
    }
    ++done_;
    done_.notify_one();
    return true;
  }

  // Lets no more begin, and waits for those that have. Returns the first failure, if any.
  std::exception_ptr Close() {
    const size_t begun = std::min(next_.exchange(failures_.size()), failures_.size());
    for (uint32_t done = done_; done < begun; done = done_) done_.wait(done);
    std::exception_ptr first;
    for (std::exception_ptr& failure : failures_) {
      if (!first) first = failure;
      failure = nullptr;  // Here, since a worker may be the last to hold the tasks.
    }
    return first;
  }

 private:
  std::function<void(size_t)> task_;
  std::vector<std::exception_ptr> failures_;
  std::atomic<size_t> next_ = 0;
  std::atomic<uint32_t> done_ = 0;
};

EarlyLoop::~EarlyLoop() {
  if (tasks_) tasks_->Close();
}

void EarlyLoop::Start(ThreadPool& pool, size_t count, std::function<void(size_t)> task) {
  tasks_ = std::make_shared<Tasks>(count, std::move(task));
  pool.WhenIdle([tasks = tasks_] { return tasks->RunNext(); });
}

void EarlyLoop::Finish(ThreadPool& pool) {
  const std::shared_ptr<Tasks> tasks = std::exchange(tasks_, nullptr);
  if (!tasks) return;
  pool.ParallelFor(pool.threads(), [&tasks](size_t) {
    while (tasks->RunNext()) {
    }
  });
  if (const std::exception_ptr failure = tasks->Close()) std::rethrow_exception(failure);
}

}  // namespace neural
