#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "neural/core/thread_pool.h"
#include "text/key_table.h"

namespace neural::text {

inline constexpr unsigned kNgramIndexBits = 17;
inline constexpr size_t kMostNgrams = size_t{1} << kNgramIndexBits;

// 1 + ln((1 + texts) / (1 + texts that hold the n-gram))
float Rarity(size_t holders, size_t texts);

// The n-grams that a model knows of one column, each with its index and its rarity.
class Vocabulary {
 public:
  struct Entry {
    uint32_t index = 0;
    float rarity = 0;  // 0 for an n-gram that is not known.
  };

  // Throws Error unless the keys are distinct, at most kMostNgrams, and each has a sound rarity.
  Vocabulary(std::vector<uint64_t> keys, std::vector<float> rarities);

  size_t size() const { return keys_.size(); }
  std::span<const uint64_t> keys() const { return keys_; }
  std::span<const float> rarities() const { return rarities_; }

  Entry Find(uint64_t key) const { return table_.Find(key).value; }
  void Prefetch(uint64_t key) const { table_.Prefetch(key); }

 private:
  std::vector<uint64_t> keys_;
  std::vector<float> rarities_;
  KeyTable<Entry> table_;
};

// For each column's texts the n-grams that the most of them hold, the commonest first. The columns
// share `most` evenly, and what one leaves over goes to the others.
std::vector<Vocabulary> CountVocabularies(std::span<const std::vector<std::string_view>> columns,
                                          size_t most, ThreadPool& pool);

}  // namespace neural::text
