#pragma once

#include <cstddef>

#include "neural/core/thread_pool.h"

namespace neural::encoders {

inline size_t ThreadsOf(const ThreadPool* pool) { return pool ? pool->threads() : 1; }

// Calls task(i) for each i in [0, count), on the calling thread if there is no pool.
template <typename Task>
void ForEachTask(ThreadPool* pool, size_t count, const Task& task) {
  if (pool && count > 1) return pool->ParallelFor(count, task);
  for (size_t i = 0; i < count; ++i) task(i);
}

}  // namespace neural::encoders
