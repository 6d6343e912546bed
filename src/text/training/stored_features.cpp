#include "text/training/stored_features.h"

#include <algorithm>

#include "text/vocabulary.h"

namespace neural::text {
namespace {

constexpr size_t kRowsOfChunk = 128;
constexpr float kNgramValueStep = 1.0F / (1U << (32 - kNgramIndexBits));

}  // namespace

StoredFeatures::StoredFeatures(size_t rows, size_t features, size_t ngrams,
                               const FeatureSource& source, ThreadPool& pool)
    : features_(features), chunks_((rows + kRowsOfChunk - 1) / kRowsOfChunk) {
  pool.ParallelFor(chunks_.size(), [&](size_t index) {
    const size_t first = index * kRowsOfChunk;
    const FeatureRows some = source(first, std::min(first + kRowsOfChunk, rows));
    Chunk chunk;
    for (size_t row = 0; row < some.size(); ++row) {
      for (const Term term : some[row]) {
        if (term.index >= ngrams) {
          chunk.others.push_back(term);
          continue;
        }
        const auto half_steps = static_cast<uint32_t>(term.value * (2 / kNgramValueStep));
        chunk.ngrams.push_back((half_steps + 1) / 2 << kNgramIndexBits | term.index);
      }
      chunk.ends.push_back(
          {static_cast<uint32_t>(chunk.ngrams.size()), static_cast<uint32_t>(chunk.others.size())});
    }
    chunks_[index] = chunk;  // A copy has no spare capacity.
  });
}

size_t StoredFeatures::Read(size_t row, std::vector<Term>& terms) const {
  const Chunk& chunk = chunks_[row / kRowsOfChunk];
  const Ends begin = chunk.ends[row % kRowsOfChunk];
  const Ends end = chunk.ends[row % kRowsOfChunk + 1];
  const size_t count = end.ngrams - begin.ngrams;
  terms.resize(count);
  const uint32_t* packed = chunk.ngrams.data() + begin.ngrams;
  Term* out = terms.data();
  for (size_t i = 0; i < count; ++i) {
    const auto steps = static_cast<int32_t>(packed[i] >> kNgramIndexBits);
    out[i] = {packed[i] % uint32_t{kMostNgrams}, static_cast<float>(steps) * kNgramValueStep};
  }
  terms.insert(terms.end(), chunk.others.begin() + begin.others, chunk.others.begin() + end.others);
  return count;
}

void StoredFeatures::Prefetch(size_t row) const {
  constexpr size_t kNgramsOfLine = 16;
  constexpr size_t kMostLines = 16;  // The processor finds the rest by itself.
  const Chunk& chunk = chunks_[row / kRowsOfChunk];
  const size_t begin = chunk.ends[row % kRowsOfChunk].ngrams;
  const size_t end = std::min<size_t>(chunk.ends[row % kRowsOfChunk + 1].ngrams,
                                      begin + kMostLines * kNgramsOfLine);
  for (size_t i = begin; i < end; i += kNgramsOfLine) __builtin_prefetch(&chunk.ngrams[i]);
}

}  // namespace neural::text
