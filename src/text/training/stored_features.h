#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "neural/core/thread_pool.h"
#include "text/feature_rows.h"

namespace neural::text {

// The features of all rows of a run. An n-gram's index and its value, rounded to 15 bits, share
// four bytes, which halves the memory of training.
class StoredFeatures {
 public:
  // The first `ngrams` of the `features` are n-grams: at most kMostNgrams, with values in [0, 1).
  StoredFeatures(size_t rows, size_t features, size_t ngrams, const FeatureSource& source,
                 ThreadPool& pool);

  size_t features() const { return features_; }

  // Replaces `terms` by those of a row, and returns how many of them are n-grams.
  size_t Read(size_t row, std::vector<Term>& terms) const;

  // A hint that this row will be read next.
  void Prefetch(size_t row) const;

 private:
  struct Ends {
    uint32_t ngrams;
    uint32_t others;
  };
  struct Chunk {
    std::vector<Ends> ends = {Ends{0, 0}};  // Row i lies between ends[i] and ends[i + 1].
    std::vector<uint32_t> ngrams;
    std::vector<Term> others;
  };

  size_t features_;
  std::vector<Chunk> chunks_;
};

}  // namespace neural::text
