#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <latch>
#include <new>
#include <vector>

#include "neural/train/trainer.h"
#include "support/labelled_rows.h"

namespace {
std::atomic<size_t> allocations_so_far = 0;
}  // namespace

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define NEURAL_SANITIZER_ALLOCATES
#endif
#endif

#if defined(NEURAL_SANITIZER_ALLOCATES) || defined(__SANITIZE_ADDRESS__) || \
    defined(__SANITIZE_THREAD__)
// NOLINTNEXTLINE(readability-identifier-naming): the name that the sanitizers call.
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, size_t /*bytes*/) {
  ++allocations_so_far;
}
#else
void* operator new(size_t bytes, std::align_val_t alignment) {
  ++allocations_so_far;
  void* memory = nullptr;
  if (posix_memalign(&memory, static_cast<size_t>(alignment), bytes) != 0) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t bytes) { return operator new(bytes, std::align_val_t{16}); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
#endif

namespace neural::train {
namespace {

TEST(Trainer, AllocatesNothingInAStep) {
  const size_t at_start = allocations_so_far;
  ThreadPool pool(2);
  nn::Network network({144, {200, 100}, 3, nn::Activation::kGelu, 0.1F});
  Trainer trainer(network, testing::LineImages(70, 12),
                  {.batch_size = 16, .augmentation = data::Augmentation()}, pool);
  ASSERT_GT(allocations_so_far, at_start);
  // A sanitizer allocates as a thread starts, so two tasks first wait for each other.
  std::latch both_running(2);
  pool.ParallelFor(2, [&](size_t /*task*/) { both_running.arrive_and_wait(); });

  std::vector<size_t> counts;
  counts.reserve(5);
  const size_t before = allocations_so_far;
  trainer.TrainEpoch([&counts](const BatchResult&) { counts.push_back(allocations_so_far); });
  EXPECT_EQ(counts, std::vector<size_t>(5, before));
}

}  // namespace
}  // namespace neural::train
