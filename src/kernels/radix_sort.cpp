#include "kernels/radix_sort.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>

#include "core/os/machine.h"

namespace neural::kernels {
namespace {

// More buckets than this, and their open cache lines no longer fit in the first two levels.
constexpr int kMostDigitBits = 10;
constexpr size_t kFewKeys = 256;
constexpr size_t kInCacheBytes = size_t{192} << 10U;

using Places = std::array<uint32_t, size_t{1} << kMostDigitBits>;

// Some neighbouring bits of a key's distance from the lowest key.
template <typename Key>
struct Digit {
  Key lowest;
  int shift;
  uint32_t mask;

  uint32_t Of(Key key) const { return static_cast<uint32_t>((key - lowest) >> shift) & mask; }
};

// Moves each key to the next free place of its digit, and turns `counts` into the buckets' ends.
template <bool kToMemory, typename Key>
[[gnu::noinline]] void Deal(std::span<const Key> keys, Digit<Key> digit, Places& counts, Key* to) {
  std::exclusive_scan(counts.begin(), counts.begin() + digit.mask + 1, counts.begin(), 0U);
#pragma GCC unroll 4
  for (const Key key : keys) {
    Key* const place = to + counts[digit.Of(key)]++;
    *place = key;
    // The hardware cannot follow this many streams by itself.
    if constexpr (kToMemory) __builtin_prefetch(place + 64 / sizeof(Key), 1);
  }
}

template <typename Key>
class RadixSorter {
 public:
  // Sorts `keys`, which lie within 2^`bits` of `lowest`, into `out`: either their own memory or
  // `spare`, which is as long. Both are overwritten.
  void Sort(std::span<Key> keys, Key lowest, int bits, Key* spare, Key* out) {
    if (keys.size() <= kFewKeys) {
      vector_sort_(keys.data(), keys.size(), hwy::SortAscending());
    } else if (keys.size_bytes() > kInCacheBytes && bits > 0) {
      return SortByBuckets(keys, lowest, bits, spare, out);
    } else if (bits > 0) {
      return SortInCache(keys, lowest, bits, out);
    }
    if (out != keys.data()) std::ranges::copy(keys, out);
  }

 private:
  // Deals by the highest digit, so that each bucket can be finished in cache.
  void SortByBuckets(std::span<Key> keys, Key lowest, int bits, Key* spare, Key* out) {
    // Tiny buckets would cost more each than they save.
    const int width =
        std::min({bits, kMostDigitBits, static_cast<int>(std::bit_width(keys.size() >> 11U))});
    const Digit<Key> digit = {lowest, bits - width, (1U << width) - 1};
    Places ends{};
#pragma GCC unroll 4
    for (const Key key : keys) ++ends[digit.Of(key)];
    Deal<true, Key>(keys, digit, ends, spare);
    for (uint32_t bucket = 0, begin = 0; bucket <= digit.mask; begin = ends[bucket++]) {
      Sort({spare + begin, spare + ends[bucket]}, lowest + (Key{bucket} << digit.shift),
           digit.shift, keys.data() + begin, out + begin);
    }
  }

  // Two stable deals order the keys by enough of their highest bits that few still agree in them.
  void SortInCache(std::span<Key> keys, Key lowest, int bits, Key* out) {
    const int wanted = static_cast<int>(std::bit_width(keys.size())) / 2 + 3;
    const int width = std::min({(bits + 1) / 2, kMostDigitBits, wanted});
    const int unsorted = std::max(bits - 2 * width, 0);
    const Digit<Key> low = {lowest, unsorted, (1U << width) - 1};
    const Digit<Key> high = {lowest, unsorted + width, low.mask};
    Places low_counts{};
    Places high_counts{};
#pragma GCC unroll 2
    for (const Key key : keys) {
      ++low_counts[low.Of(key)];
      ++high_counts[high.Of(key)];
    }
    Deal<false, Key>(keys, low, low_counts, between_.get());
    Deal<false, Key>({between_.get(), keys.size()}, high, high_counts, out);
    if (unsorted > 0) SortRunsThatAgree({out, keys.size()}, lowest, unsorted);
  }

  void SortRunsThatAgree(std::span<Key> keys, Key lowest, int low_bits) {
    const auto high_bits = [=](Key key) { return (key - lowest) >> low_bits; };
    for (auto at = keys.begin(); (at = std::is_sorted_until(at, keys.end())) != keys.end();) {
      const Key shared = high_bits(*at);
      auto begin = at;
      while (begin != keys.begin() && high_bits(begin[-1]) == shared) --begin;
      while (at != keys.end() && high_bits(*at) == shared) ++at;
      if (at - begin > 8) {
        vector_sort_(&*begin, at - begin, hwy::SortAscending());
      } else {
        std::sort(begin, at);
      }
    }
  }

  hwy::Sorter vector_sort_;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): left uninitialised.
  std::unique_ptr<Key[]> between_{new Key[kInCacheBytes / sizeof(Key)]};
};

template <typename Key>
void RadixSortKeys(std::span<Key> keys, Key lowest, Key highest) {
  if (keys.size() <= kFewKeys || keys.size() > UINT32_MAX) {
    return hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  }
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): left uninitialised.
  const std::unique_ptr<Key[]> spare(new Key[keys.size()]);
  PreferHugePages(spare.get(), keys.size_bytes());
  RadixSorter<Key>().Sort(keys, lowest, static_cast<int>(std::bit_width(highest - lowest)),
                          spare.get(), keys.data());
}

}  // namespace

void RadixSort(std::span<uint32_t> keys, uint32_t lowest, uint32_t highest) {
  RadixSortKeys(keys, lowest, highest);
}

void RadixSort(std::span<uint64_t> keys, uint64_t lowest, uint64_t highest) {
  RadixSortKeys(keys, lowest, highest);
}

}  // namespace neural::kernels
