#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace neural {

// Runs the tasks of a loop on several cores. Idle workers spin briefly and then sleep, and a loop
// waits for its tasks rather than for the workers, so a worker that has no core delays nobody.
class ThreadPool {
 public:
  // `threads` counts the calling thread; 0 means one for each core that the process may use, or
  // fewer if a container's CPU quota or OMP_NUM_THREADS says so. Work is divided for that many, but
  // no more are started than there are cores.
  explicit ThreadPool(size_t threads = 0);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  size_t threads() const { return threads_; }

  // Calls task(i) for each i in [0, count) and returns when all are done. Allocates nothing.
  //
  // Each thread starts on its own run of neighbouring tasks, the same run each time, which keeps a
  // task's data in one core's cache; then it helps with the others'. If tasks throw, the exception
  // of the lowest is rethrown. The calling thread does all the work when the pool is already in
  // use (by another thread, or by an enclosing loop) and in the child of a fork().
  template <typename Task>
  void ParallelFor(size_t count, const Task& task) {
    Run(count, &task,
        [](const void* erased, size_t index) { (*static_cast<const Task*>(erased))(index); });
  }

  // Has the workers call `step` whenever no loop needs them, until it returns false or another
  // takes its place. It must not throw, and is never called where there are no workers.
  void WhenIdle(std::function<bool()> step);

 private:
  class Workers;
  using Call = void (*)(const void* task, size_t index);

  void Run(size_t count, const void* task, Call call);

  size_t threads_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace neural
