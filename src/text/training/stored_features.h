#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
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

  struct Row {
    std::span<const uint32_t> ngrams;  // Each packs an index and a value.
    std::span<const Term> others;

    // Replaces `terms` by the row's, and returns how many of them are n-grams.
    size_t Unpack(std::vector<Term>& terms) const;
  };
  Row operator[](size_t row) const;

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

// Rows in an order that the processor cannot guess, so each is asked for before its turn.
class ShuffledRows {
 public:
  ShuffledRows(const StoredFeatures& features, std::span<const uint32_t> order);

  // As Row::Unpack, for the row at this place in the order.
  size_t Unpack(size_t place, std::vector<Term>& terms) const;

 private:
  std::vector<StoredFeatures::Row> rows_;
};

}  // namespace neural::text
