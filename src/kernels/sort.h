#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

// Scores are ranked as unsigned integers that order as they do: Highway 1.0 sorts only those right.
namespace neural::kernels {

template <typename Score>
using SortKey = std::conditional_t<sizeof(Score) == 4, uint32_t, uint64_t>;

template <typename Key>
inline constexpr Key kKeySignBit = Key{1} << (8 * sizeof(Key) - 1);

template <typename Score>
SortKey<Score> ToSortKey(Score score) {
  const auto bits = std::bit_cast<SortKey<Score>>(score + Score{0});  // -0 becomes +0.
  constexpr auto kSign = kKeySignBit<SortKey<Score>>;
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

template <typename Score>
Score FromSortKey(SortKey<Score> key) {
  constexpr auto kSign = kKeySignBit<SortKey<Score>>;
  return std::bit_cast<Score>((key & kSign) != 0 ? key ^ kSign : ~key);
}

// Where SplitKeys appends. It moves both pointers on, and may scribble on kSplitSlack keys past
// their final places.
template <typename Key>
struct SplitOutput {
  Key* positives;
  Key* negatives;
};
inline constexpr size_t kSplitSlack = 64;

// Appends the key of each score, if it lies in [lowest, highest], to the side that its flag names.
void SplitKeys(std::span<const float> scores, const uint8_t* positive, uint32_t lowest,
               uint32_t highest, SplitOutput<uint32_t>& out);
void SplitKeys(std::span<const double> scores, const uint8_t* positive, uint64_t lowest,
               uint64_t highest, SplitOutput<uint64_t>& out);

// Ascending.
void SortKeys(std::span<uint32_t> keys);
void SortKeys(std::span<uint64_t> keys);

// For each of the ascending `keys`, how many of the ascending `others` are below it and how many
// are at most it.
void CountBelow(std::span<const uint32_t> keys, std::span<const uint32_t> others, size_t* below,
                size_t* at_most);
void CountBelow(std::span<const uint64_t> keys, std::span<const uint64_t> others, size_t* below,
                size_t* at_most);

}  // namespace neural::kernels
