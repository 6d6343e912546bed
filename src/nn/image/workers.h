#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <vector>

#include "kernels/flush_subnormals.h"
#include "neural/core/tensor.h"
#include "neural/core/thread_pool.h"

namespace neural::nn {

// Neighbouring rows of a batch, which are one task. A sum over the batch is taken group by group,
// and groups never depend on the threads, so neither do its bits.
struct RowGroup {
  size_t index;
  size_t begin;
  size_t end;

  // An empty matrix stays empty.
  template <typename View>
  View Of(View matrix) const {
    return matrix.data() == nullptr ? matrix : matrix.Rows(begin, end);
  }
};

inline constexpr size_t kMostRowGroups = 16;

inline size_t DivideUp(size_t count, size_t size) { return (count + size - 1) / size; }

// The threads that run the picture layers of a training step, each with its own working memory.
class Workers {
 public:
  Workers(ThreadPool& pool, size_t scratch_floats)
      : pool_(pool), desks_(std::min(pool.threads(), kMostRowGroups)) {
    for (Desk& desk : desks_) desk.scratch = Tensor({scratch_floats});
  }

  // Calls task(group) for up to kMostRowGroups groups of `group_rows` rows.
  template <typename Task>
  void ForEachGroup(size_t rows, size_t group_rows, const Task& task) {
    pool_.ParallelFor(DivideUp(rows, group_rows), [&](size_t index) {
      const kernels::FlushSubnormals flush;
      task(RowGroup{index, index * group_rows, std::min(rows, (index + 1) * group_rows)});
    });
  }

  // Calls task(group, scratch), on memory that prepare(scratch) has seen first. Each thread
  // prepares its own, which costs less than fetching it from another core's cache.
  template <typename Prepare, typename Task>
  void ForEachGroup(size_t rows, size_t group_rows, const Prepare& prepare, const Task& task) {
    for (Desk& desk : desks_) desk.prepared = false;
    const size_t groups = DivideUp(rows, group_rows);
    ForEachGroup(rows, group_rows, [&](RowGroup group) {
      // The pool gives neighbouring groups to the same thread, so a thread usually gets the desk
      // that it has already prepared.
      size_t place = group.index * desks_.size() / groups;
      while (desks_[place].taken.exchange(true)) place = (place + 1) % desks_.size();
      Desk& desk = desks_[place];
      if (!desk.prepared) prepare(desk.scratch.values().data());
      desk.prepared = true;
      task(group, desk.scratch.values().data());
      desk.taken = false;
    });
  }

 private:
  struct alignas(64) Desk {
    std::atomic<bool> taken = false;
    bool prepared = false;
    Tensor scratch;
  };

  ThreadPool& pool_;
  std::vector<Desk> desks_;  // One for each task that can run at once.
};

}  // namespace neural::nn
