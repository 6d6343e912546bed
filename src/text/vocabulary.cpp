#include "text/vocabulary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "neural/core/error.h"
#include "text/ngrams.h"
#include "text/words.h"

namespace neural::text {
namespace {

constexpr float kHighestRarity = 64;

// One counter's table then takes 64 MB.
constexpr size_t kMostCountedNgrams = size_t{1} << 21U;

struct CountedNgram {
  uint64_t key;
  uint32_t rows;
};

void KeepCommonest(std::vector<CountedNgram>& ngrams, size_t most) {
  if (ngrams.size() <= most) return;
  std::ranges::nth_element(ngrams, ngrams.begin() + static_cast<ptrdiff_t>(most), {},
                           [](CountedNgram ngram) { return std::tuple(~ngram.rows, ngram.key); });
  ngrams.resize(most);
}

// Counts the rows that hold each n-gram. Once it is full, it forgets the rarest to go on.
class NgramCounter {
 public:
  void AddRow(std::span<const uint64_t> keys) {
    ++row_;
    while (size_ + keys.size() > table_.room()) MakeRoom();
    for (const uint64_t key : keys) table_.Prefetch(key);
    for (const uint64_t key : keys) {
      auto& [stored, count] = table_.Find(key);
      size_ += static_cast<size_t>(stored == 0);
      stored = key;
      count = {count.rows + static_cast<uint32_t>(count.last_row != row_), row_};
    }
  }

  std::vector<CountedNgram> Commonest(size_t most) const {
    std::vector<CountedNgram> ngrams;
    ngrams.reserve(size_);
    for (const auto& [key, count] : table_.slots()) {
      if (key != 0) ngrams.push_back({key, count.rows});
    }
    KeepCommonest(ngrams, most);
    return {ngrams.begin(), ngrams.end()};
  }

 private:
  struct Count {
    uint32_t rows = 0;
    uint32_t last_row = 0;
  };

  void MakeRoom() {
    const bool is_full = table_.room() == kMostCountedNgrams;
    const std::vector<CountedNgram> kept = Commonest(is_full ? kMostNgrams : size_);
    table_ = KeyTable<Count>(std::min(2 * table_.room(), kMostCountedNgrams));
    for (const auto [key, rows] : kept) table_.Find(key) = {key, {rows, 0}};
    size_ = kept.size();
  }

  KeyTable<Count> table_{size_t{1} << 15U};
  size_t size_ = 0;
  uint32_t row_ = 0;
};

// The commonest first. Two counters have the same key only where hashes collide.
std::vector<CountedNgram> Merged(std::span<const std::vector<CountedNgram>> lists) {
  std::vector<CountedNgram> all;
  for (const auto& ngrams : lists) all.insert(all.end(), ngrams.begin(), ngrams.end());
  std::ranges::stable_sort(all, {}, &CountedNgram::key);
  all.erase(std::ranges::unique(all, {}, &CountedNgram::key).begin(), all.end());
  std::ranges::stable_sort(all, std::ranges::greater(), &CountedNgram::rows);
  return all;
}

void CutToShares(std::vector<std::vector<CountedNgram>>& columns, size_t most) {
  std::vector<size_t> by_size(columns.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, {}, [&](size_t column) { return columns[column].size(); });
  for (size_t done = 0; done < by_size.size(); ++done) {
    std::vector<CountedNgram>& ngrams = columns[by_size[done]];
    ngrams.resize(std::min(ngrams.size(), most / (by_size.size() - done)));
    most -= ngrams.size();
  }
}

}  // namespace

float Rarity(size_t holders, size_t texts) {
  return static_cast<float>(
      1 + std::log(static_cast<double>(1 + texts) / static_cast<double>(1 + holders)));
}

Vocabulary::Vocabulary(std::vector<uint64_t> keys, std::vector<float> rarities)
    : keys_(std::move(keys)),
      rarities_(std::move(rarities)),
      table_(std::min(keys_.size(), kMostNgrams)) {
  if (keys_.size() > kMostNgrams || keys_.size() != rarities_.size()) {
    throw Error("A vocabulary has too many n-grams, or not one rarity for each.");
  }
  for (uint32_t i = 0; i < keys_.size(); ++i) {
    auto& slot = table_.Find(keys_[i]);
    if (slot.key == keys_[i] || !(rarities_[i] >= 1 && rarities_[i] <= kHighestRarity)) {
      throw Error("A vocabulary holds an n-gram twice, or one with an impossible rarity.");
    }
    slot = {keys_[i], {i, rarities_[i]}};
  }
}

std::vector<Vocabulary> CountVocabularies(std::span<const std::vector<std::string_view>> columns,
                                          size_t most, ThreadPool& pool) {
  std::vector<std::vector<CountedNgram>> counted;
  for (const std::vector<std::string_view>& texts : columns) {
    std::array<std::vector<CountedNgram>, kBothNgrams.size()> found;
    pool.ParallelFor(found.size(), [&](size_t kind) {
      WordSplitter splitter;
      NgramCounter counter;
      std::vector<uint64_t> keys;
      for (const std::string_view text : texts) {
        FindNgrams(splitter.Split(text), kBothNgrams[kind], keys);
        counter.AddRow(keys);
      }
      found[kind] = counter.Commonest(most);
    });
    counted.push_back(Merged(found));
  }
  CutToShares(counted, most);

  std::vector<Vocabulary> vocabularies;
  for (size_t column = 0; column < columns.size(); ++column) {
    std::vector<uint64_t> keys;
    std::vector<float> rarities;
    for (const CountedNgram& ngram : counted[column]) {
      keys.push_back(ngram.key);
      rarities.push_back(Rarity(ngram.rows, columns[column].size()));
    }
    vocabularies.emplace_back(std::move(keys), std::move(rarities));
  }
  return vocabularies;
}

}  // namespace neural::text
