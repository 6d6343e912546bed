#include "text/training/stored_features.h"

#include <algorithm>

#include "core/prefetch.h"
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

StoredFeatures::Row StoredFeatures::operator[](size_t row) const {
  const Chunk& chunk = chunks_[row / kRowsOfChunk];
  const Ends begin = chunk.ends[row % kRowsOfChunk];
  const Ends end = chunk.ends[row % kRowsOfChunk + 1];
  return {std::span(chunk.ngrams).subspan(begin.ngrams, end.ngrams - begin.ngrams),
          std::span(chunk.others).subspan(begin.others, end.others - begin.others)};
}

size_t StoredFeatures::Row::Unpack(std::vector<Term>& terms) const {
  const size_t count = ngrams.size();
  terms.resize(count);
  const uint32_t* packed = ngrams.data();
  Term* out = terms.data();
  for (size_t i = 0; i < count; ++i) {
    const auto steps = static_cast<int32_t>(packed[i] >> kNgramIndexBits);
    out[i] = {packed[i] % uint32_t{kMostNgrams}, static_cast<float>(steps) * kNgramValueStep};
  }
  terms.insert(terms.end(), others.begin(), others.end());
  return count;
}

// Finding a row misses the cache too. In a loop of their own, those misses overlap.
ShuffledRows::ShuffledRows(const StoredFeatures& features, std::span<const uint32_t> order) {
  rows_.reserve(order.size());
  for (const uint32_t row : order) rows_.push_back(features[row]);
}

size_t ShuffledRows::Unpack(size_t place, std::vector<Term>& terms) const {
  const auto fetch = [this](size_t later, size_t most) {
    if (later >= rows_.size()) return;
    const std::span<const uint32_t> ngrams = rows_[later].ngrams;
    PrefetchValues(ngrams.first(std::min(most, ngrams.size())));
  };
  const size_t ngrams = rows_[place].Unpack(terms);
  fetch(place + 3, 1);    // So that its page is known by then.
  fetch(place + 1, 512);  // The processor finds the rest by itself.
  return ngrams;
}

}  // namespace neural::text
