#include "data/related/near_pictures.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "core/prefetch.h"
#include "data/related/likeness.h"
#include "data/related/quick_hash.h"
#include "neural/core/random.h"

// Comparing all pairs would take hours. So each picture gets a signature, and is compared only with
// the few earlier ones that share a whole band of it and most of the rest.
namespace neural::data {
namespace {

constexpr size_t kSignatureSide = 8;
constexpr size_t kComparedSide = 32;
constexpr size_t kBands = 8;
constexpr size_t kBandBits = 32;
constexpr size_t kPicturesKeptForABand = 4;
constexpr size_t kMostPicturesCompared = 2;
constexpr int kMostDifferentBits = 20;
constexpr size_t kPicturesInATask = 256;
constexpr uint32_t kNoPicture = std::numeric_limits<uint32_t>::max();

// Each bit says whether one cell of a grid is clearly brighter than another, which a change of
// brightness or contrast leaves as it is.
using Signature = std::array<uint32_t, kBands>;
using CellPairs = std::array<std::pair<uint8_t, uint8_t>, kBands * kBandBits>;

CellPairs DrawCellPairs(size_t cells) {
  CellPairs pairs;
  Random random(1);
  for (auto& [first, second] : pairs) {
    first = static_cast<uint8_t>(random.Below(cells));
    second = static_cast<uint8_t>((first + 1 + random.Below(cells - 1)) % cells);
  }
  return pairs;
}

Signature SignatureOf(const SmallPicture& grid, const CellPairs& pairs) {
  std::array<float, kSignatureSide * kSignatureSide> cells = {};
  const size_t count = grid.shape.height * grid.shape.width;
  const float* value = grid.values.data();
  for (size_t i = 0; i < count; ++i) {
    for (size_t channel = 0; channel < grid.shape.channels; ++channel) cells[i] += *value++;
  }
  // Without a margin, noise would decide between two cells of a plain background.
  const auto [darkest, brightest] = std::ranges::minmax(std::span(cells).first(count));
  const float margin = (brightest - darkest) / 16;
  Signature signature = {};
  for (size_t band = 0; band < kBands; ++band) {
    for (const auto& [first, second] : std::span(pairs).subspan(band * kBandBits, kBandBits)) {
      signature[band] = 2 * signature[band] + (cells[first] > cells[second] + margin ? 1 : 0);
    }
  }
  return signature;
}

int DifferentBits(const Signature& first, const Signature& second) {
  int bits = 0;
  for (size_t band = 0; band < kBands; ++band) bits += std::popcount(first[band] ^ second[band]);
  return bits;
}

// Finds earlier pictures by their signatures. Of those that share a band it keeps only the latest.
class SignatureIndex {
 public:
  // With its different bits first, so that the likest sorts first.
  using Candidate = std::pair<int, uint32_t>;

  explicit SignatureIndex(std::span<const Signature> signatures)
      : signatures_(signatures), buckets_(std::bit_ceil(kBands * signatures.size() / 2 + 1)) {
    for (Bucket& bucket : buckets_) bucket.fill({0, kNoPicture});
  }

  void Add(uint32_t picture) {
    for (size_t band = 0; band < kBands; ++band) {
      Bucket& bucket = BucketOf(picture, band);
      std::shift_right(bucket.begin(), bucket.end(), 1);
      bucket.front() = {signatures_[picture][band], picture};
    }
  }

  void Prefetch(uint32_t picture) {
    for (size_t band = 0; band < kBands; ++band) {
      PrefetchValues<Bucket::value_type>(BucketOf(picture, band));
    }
  }

  // Valid until the next call.
  std::span<const Candidate> Likest(uint32_t picture) {
    found_.clear();
    const Signature& signature = signatures_[picture];
    for (size_t band = 0; band < kBands; ++band) {
      for (const auto& [bits, other] : BucketOf(picture, band)) {
        if (other == kNoPicture || bits != signature[band]) continue;
        const int different = DifferentBits(signature, signatures_[other]);
        if (different <= kMostDifferentBits) found_.emplace_back(different, other);
      }
    }
    std::ranges::sort(found_);
    const size_t distinct = found_.size() - std::ranges::unique(found_).size();
    return std::span(found_).first(std::min(distinct, kMostPicturesCompared));
  }

 private:
  // The bits of a band, and a picture that has them.
  using Bucket = std::array<std::pair<uint32_t, uint32_t>, kPicturesKeptForABand>;

  Bucket& BucketOf(uint32_t picture, size_t band) {
    const uint64_t key = uint64_t{signatures_[picture][band]} * kBands + band;
    return buckets_[(key * 0x9E3779B97F4A7C15 >> 32U) & (buckets_.size() - 1)];
  }

  std::span<const Signature> signatures_;
  std::vector<Bucket> buckets_;
  std::vector<Candidate> found_;
};

template <typename Value>
Groups GroupNearPictures(std::span<const Value* const> pictures, ImageShape shape,
                         ThreadPool& pool) {
  const size_t count = pictures.size();
  const CellPairs pairs =
      DrawCellPairs(std::min(shape.height, kSignatureSide) * std::min(shape.width, kSignatureSide));
  std::vector<Signature> signatures(count);
  std::vector<uint64_t> hashes(count);
  pool.ParallelFor((count + kPicturesInATask - 1) / kPicturesInATask, [&](size_t task) {
    SmallPicture grid;
    const size_t end = std::min(count, (task + 1) * kPicturesInATask);
    for (size_t i = task * kPicturesInATask; i < end; ++i) {
      Shrink(pictures[i], shape, kSignatureSide, grid);
      signatures[i] = SignatureOf(grid, pairs);
      hashes[i] = QuickHash(std::span(pictures[i], shape.values()));
    }
  });

  // The index forgets pictures among many that look alike, but exact copies are never missed.
  const Groups exact = Groups::OfEqualKeys(hashes);
  SignatureIndex index(signatures);
  std::vector<uint32_t> first(count);
  std::iota(first.begin(), first.end(), 0);
  SmallPicture own;
  SmallPicture earlier;
  for (uint32_t i = 0; i < count; ++i) {
    if (i + 4 < count) index.Prefetch(i + 4);
    if (exact.FirstOf(i) != i) {
      first[i] = first[exact.FirstOf(i)];
      continue;
    }
    const std::span<const SignatureIndex::Candidate> candidates = index.Likest(i);
    if (!candidates.empty()) Shrink(pictures[i], shape, kComparedSide, own);
    for (const auto& [different_bits, other] : candidates) {
      Shrink(pictures[other], shape, kComparedSide, earlier);
      if (!AreNearlyTheSame(earlier, own)) continue;
      first[i] = other;
      break;
    }
    if (first[i] == i) index.Add(i);
  }
  return Groups(first);
}

}  // namespace

Groups FindNearPictures(std::span<const uint8_t* const> pictures, ImageShape shape,
                        ThreadPool& pool) {
  return GroupNearPictures(pictures, shape, pool);
}

Groups FindNearPictures(std::span<const float* const> pictures, ImageShape shape,
                        ThreadPool& pool) {
  return GroupNearPictures(pictures, shape, pool);
}

}  // namespace neural::data
