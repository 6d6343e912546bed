#include "kernels/sort.h"

#include <algorithm>
#include <array>
#include <limits>

#include "kernels/radix_sort.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sort.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename D>
hn::Mask<D> LoadFlags(D d, const uint8_t* flags) {
  const hn::Rebind<uint32_t, D> words;
  const auto widened = hn::PromoteTo(words, hn::LoadU(hn::Rebind<uint8_t, D>(), flags));
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    return hn::Ne(widened, hn::Zero(d));
  } else {
    return hn::Ne(hn::PromoteTo(d, widened), hn::Zero(d));
  }
}

using Words = hn::ScalableTag<uint32_t>;

#if HWY_TARGET == HWY_AVX2
// For each mask of eight lanes, the lanes that it keeps. Built with g++, Highway 1.0's own
// CompressStore copies its table to the stack on every call, which makes it ten times slower.
constexpr auto kKeptLanes = [] {
  std::array<std::array<uint32_t, 8>, 256> table{};
  for (uint32_t mask = 0; mask < table.size(); ++mask) {
    for (uint32_t lane = 0, kept = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1U) != 0) table[mask][kept++] = lane;
    }
  }
  return table;
}();

HWY_INLINE hn::Vec<Words> KeptWords(hn::Vec<Words> words, hn::Mask<Words> keep) {
  std::array<uint8_t, 8> bits;
  hn::StoreMaskBits(Words(), keep, bits.data());
  return hn::TableLookupLanes(words, hn::SetTableIndices(Words(), kKeptLanes[bits[0]].data()));
}
#elif HWY_TARGET == HWY_AVX3
// In a register: CompressStore would compress into memory, which AMD's Zen 4 does in microcode.
HWY_INLINE hn::Vec<Words> KeptWords(hn::Vec<Words> words, hn::Mask<Words> keep) {
  return hn::Compress(words, keep);
}
#endif

// Writes the kept lanes side by side, and returns their number.
template <typename D>
HWY_INLINE size_t StoreKept(hn::Vec<D> keys, hn::Mask<D> keep, D d, hn::TFromD<D>* to) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const Words words;
  const auto kept_words = hn::MaskFromVec(hn::BitCast(words, hn::VecFromMask(d, keep)));
  hn::StoreU(hn::BitCast(d, KeptWords(hn::BitCast(words, keys), kept_words)), d, to);
  return hn::CountTrue(d, keep);
#else
  return hn::CompressStore(keys, keep, d, to);
#endif
}

template <typename Score, typename Key>
void Split(std::span<const Score> scores, const uint8_t* positive, Key lowest, Key highest,
           SplitOutput<Key>& out) {
  const hn::CappedTag<Key, kSplitSlack> d;
  const hn::Rebind<Score, decltype(d)> floats;
  const hn::RebindToSigned<decltype(d)> signs;
  Key* positives = out.positives;
  Key* negatives = out.negatives;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= scores.size(); i += hn::Lanes(d)) {
    const auto bits = hn::BitCast(d, hn::Add(hn::LoadU(floats, &scores[i]), hn::Zero(floats)));
    const auto flip = hn::BitCast(d, hn::BroadcastSignBit(hn::BitCast(signs, bits)));
    const auto keys = hn::Xor(bits, hn::Or(flip, hn::Set(d, kKeySignBit<Key>)));
    const auto outside = hn::Gt(hn::Sub(keys, hn::Set(d, lowest)), hn::Set(d, highest - lowest));
    const auto flags = LoadFlags(d, positive + i);
    positives += StoreKept(keys, hn::AndNot(outside, flags), d, positives);
    negatives += StoreKept(keys, hn::Not(hn::Or(outside, flags)), d, negatives);
  }
  for (; i < scores.size(); ++i) {
    const Key key = ToSortKey(scores[i]);
    if (key >= lowest && key <= highest) *(positive[i] != 0 ? positives : negatives)++ = key;
  }
  out = {positives, negatives};
}

// Moves `at` past the keys below `limit`. A merge would mispredict a branch for nearly every key;
// counting a vector of comparisons has none to mispredict.
template <size_t kVectors, typename Key>
HWY_INLINE size_t SkipBelow(std::span<const Key> keys, size_t at, Key limit) {
  const hn::ScalableTag<Key> d;
  const size_t window = kVectors * hn::Lanes(d);
  const auto limits = hn::Set(d, limit);
  while (at + window <= keys.size()) {
    size_t passed = 0;
    for (size_t i = 0; i < window; i += hn::Lanes(d)) {
      passed += hn::CountTrue(d, hn::Lt(hn::LoadU(d, &keys[at + i]), limits));
    }
    at += passed;
    if (passed < window) return at;
  }
  while (at < keys.size() && keys[at] < limit) ++at;
  return at;
}

template <typename Key>
void Count(std::span<const Key> keys, std::span<const Key> others, size_t* below, size_t* at_most) {
  if (keys.empty()) return;
  size_t lower = std::ranges::lower_bound(others, keys.front()) - others.begin();
  size_t upper = lower;
  for (size_t i = 0; i < keys.size(); ++i) {
    below[i] = lower = SkipBelow<2>(others, lower, keys[i]);
    // Only a NaN has the highest key, so this cannot wrap.
    at_most[i] = upper = SkipBelow<1, Key>(others, std::max(lower, upper), keys[i] + 1);
  }
}

// Highway's quicksort is built on CompressStore, so dealing is faster for all but a few keys.
template <typename Key>
void Sort(std::span<Key> keys) {
  // Found here, where the compiler has the target's vectors for it.
  Key lowest = std::numeric_limits<Key>::max();
  Key highest = 0;
  for (const Key key : keys) {
    lowest = std::min(lowest, key);
    highest = std::max(highest, key);
  }
  RadixSort(keys, lowest, highest);
}

// Highway dispatches to plain functions only.
void Split32(std::span<const float> scores, const uint8_t* positive, uint32_t lowest,
             uint32_t highest, SplitOutput<uint32_t>& out) {
  Split(scores, positive, lowest, highest, out);
}
void Split64(std::span<const double> scores, const uint8_t* positive, uint64_t lowest,
             uint64_t highest, SplitOutput<uint64_t>& out) {
  Split(scores, positive, lowest, highest, out);
}
void Sort32(std::span<uint32_t> keys) { Sort(keys); }
void Sort64(std::span<uint64_t> keys) { Sort(keys); }
void Count32(std::span<const uint32_t> keys, std::span<const uint32_t> others, size_t* below,
             size_t* at_most) {
  Count(keys, others, below, at_most);
}
void Count64(std::span<const uint64_t> keys, std::span<const uint64_t> others, size_t* below,
             size_t* at_most) {
  Count(keys, others, below, at_most);
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(Split32);
HWY_EXPORT(Split64);
HWY_EXPORT(Sort32);
HWY_EXPORT(Sort64);
HWY_EXPORT(Count32);
HWY_EXPORT(Count64);

void SplitKeys(std::span<const float> scores, const uint8_t* positive, uint32_t lowest,
               uint32_t highest, SplitOutput<uint32_t>& out) {
  HWY_DYNAMIC_DISPATCH(Split32)(scores, positive, lowest, highest, out);
}

void SplitKeys(std::span<const double> scores, const uint8_t* positive, uint64_t lowest,
               uint64_t highest, SplitOutput<uint64_t>& out) {
  HWY_DYNAMIC_DISPATCH(Split64)(scores, positive, lowest, highest, out);
}

void SortKeys(std::span<uint32_t> keys) { HWY_DYNAMIC_DISPATCH(Sort32)(keys); }

void SortKeys(std::span<uint64_t> keys) { HWY_DYNAMIC_DISPATCH(Sort64)(keys); }

void CountBelow(std::span<const uint32_t> keys, std::span<const uint32_t> others, size_t* below,
                size_t* at_most) {
  HWY_DYNAMIC_DISPATCH(Count32)(keys, others, below, at_most);
}

void CountBelow(std::span<const uint64_t> keys, std::span<const uint64_t> others, size_t* below,
                size_t* at_most) {
  HWY_DYNAMIC_DISPATCH(Count64)(keys, others, below, at_most);
}

}  // namespace neural::kernels
#endif  // HWY_ONCE
