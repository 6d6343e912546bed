#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "neural/core/thread_pool.h"

namespace neural {

// A loop whose results are needed later. Idle workers run its tasks meanwhile, in order, so that
// what only one thread can do leaves no core unused.
class EarlyLoop {
 public:
  EarlyLoop() = default;
  // Waits for the tasks that are running, and drops the others. So declare it after their data.
  ~EarlyLoop();
  EarlyLoop(const EarlyLoop&) = delete;
  EarlyLoop& operator=(const EarlyLoop&) = delete;

  // Each Start needs a Finish before the next. The pool may end before the loop does.
  void Start(ThreadPool& pool, size_t count, std::function<void(size_t)> task);

  // Runs the tasks that are left. If any threw, the exception of the lowest is rethrown.
  void Finish(ThreadPool& pool);

 private:
  class Tasks;

  std::shared_ptr<Tasks> tasks_;
};

}  // namespace neural
