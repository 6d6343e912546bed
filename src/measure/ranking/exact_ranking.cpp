#include "measure/ranking/exact_ranking.h"

#include <cmath>

namespace neural::metrics {
namespace {

// Rows at a time, so that scratch arrays stay in the first-level cache.
constexpr size_t kKeyBlock = 1024;

template <typename Score>
bool IsNumberKey(kernels::SortKey<Score> key) {
  return !std::isnan(kernels::FromSortKey<Score>(key));
}

}  // namespace

template <typename Score>
std::unique_ptr<Ranking> ExactRanking<Score>::Clone() const {
  return std::make_unique<ExactRanking>(*this);
}

template <typename Score>
void ExactRanking<Score>::Add(const ScoredRows& rows) {
  const ScoreMatrix& scores = rows.scores;
  const ScoreType stored = scores.widened ? ScoreType::kFloat64 : scores.type;
  constexpr ScoreType kOwn = sizeof(Score) == 4 ? ScoreType::kFloat32 : ScoreType::kFloat64;
  if (stored == kOwn && scores.row_stride == 1) {
    AddBlock({static_cast<const Score*>(scores.data), scores.rows}, rows.positive.data());
    return;
  }
  std::array<double, kKeyBlock> widened;
  std::array<Score, kKeyBlock> block;
  for (size_t begin = 0; begin < scores.rows; begin += kKeyBlock) {
    const size_t count = std::min(kKeyBlock, scores.rows - begin);
    scores.CopyRows(begin, begin + count, widened);
    std::copy_n(widened.begin(), count, block.begin());
    AddBlock(std::span(block).first(count), &rows.positive[begin]);
  }
}

template <typename Score>
void ExactRanking<Score>::AddBlock(std::span<const Score> scores, const uint8_t* positive) {
  const size_t room = scores.size() + kernels::kSplitSlack;
  kernels::SplitOutput<Key> ends = {positives_.Room(room), negatives_.Room(room)};
  kernels::SplitKeys(scores, positive, lowest_, highest_, ends);
  positives_.SetEnd(ends.positives);
  negatives_.SetEnd(ends.negatives);
}

template <typename Score>
void ExactRanking<Score>::Merge(const Ranking& other) {
  const auto& same = dynamic_cast<const ExactRanking&>(other);
  positives_.Append(same.positives_.keys());
  negatives_.Append(same.negatives_.keys());
}

template <typename Score>
void ExactRanking<Score>::Transfer(Archive& archive) {
  for (KeyBuffer<Key>* side : {&positives_, &negatives_}) {
    const size_t count = archive.Count(side->size(), sizeof(Key));
    if (archive.reading()) side->SetEnd(side->Room(count) + count);
    archive.Bytes(side->keys());
    if (archive.reading()) Archive::Require(std::ranges::all_of(side->keys(), IsNumberKey<Score>));
  }
}

template <typename Score>
void ExactRanking<Score>::Sort() {
  kernels::SortKeys(positives_.keys());
  kernels::SortKeys(negatives_.keys());
}

template <typename Score>
bool ExactRanking<Score>::AllAreNumbers() const {
  // By its sign, a NaN sorts to one end or the other.
  const auto ends_are_numbers = [](std::span<const Key> keys) {
    return keys.empty() || (IsNumberKey<Score>(keys.front()) && IsNumberKey<Score>(keys.back()));
  };
  return ends_are_numbers(positives_.keys()) && ends_are_numbers(negatives_.keys());
}

template <typename Score>
void ExactRanking<Score>::VisitGroups(const GroupVisitor& visit) const {
  // What is left of each side once a score is used up.
  struct Mark {
    Key key;
    int64_t positives;
    int64_t negatives;
  };
  // No number has the key 0, so it stands for a side that is used up.
  const auto last = [](const Key* keys, int64_t left) {
    return left > 0 ? keys[left - 1] : Key{0};
  };
  const Key* const positive_keys = positives_.keys().data();
  const Key* const negative_keys = negatives_.keys().data();
  Mark now = {0, static_cast<int64_t>(positives()), static_cast<int64_t>(negatives())};
  std::array<Mark, kKeyBlock / 4> marks;
  std::array<Group, kKeyBlock / 4> groups;
  while (now.positives + now.negatives > 0) {
    marks[0] = now;
    size_t count = 0;
    // A merge by arithmetic: which side comes next, and whether it ties, are coin tosses.
    while (true) {
      const Key positive = last(positive_keys, now.positives);
      const Key negative = last(negative_keys, now.negatives);
      const Key key = std::max(positive, negative);
      const size_t mark = count + static_cast<size_t>(key != now.key);
      if (key == 0 || mark == marks.size()) break;
      now = {key, now.positives - static_cast<int64_t>(positive >= negative),
             now.negatives - static_cast<int64_t>(negative >= positive)};
      marks[count = mark] = now;
    }
    for (size_t i = 0; i < count; ++i) {
      groups[i] = {kernels::FromSortKey<Score>(marks[i + 1].key),
                   static_cast<double>(marks[i].positives - marks[i + 1].positives),
                   static_cast<double>(marks[i].negatives - marks[i + 1].negatives)};
    }
    visit(std::span(groups).first(count));
  }
}

template <typename Score>
typename ExactRanking<Score>::Sums ExactRanking<Score>::SumOverPositives(
    size_t from, size_t to, size_t positives_above, size_t negatives_above) const {
  if (from == to) return {};
  const std::span<const Key> keys = positives_.keys().first(to);
  const size_t all_positives = positives_above + positives();
  const size_t all_negatives = negatives_above + negatives();
  std::array<size_t, kKeyBlock> below;
  std::array<size_t, kKeyBlock> at_most;
  Sums sums;
  Key previous = keys[from];
  size_t tie_start = std::ranges::lower_bound(keys, previous) - keys.begin();
  for (size_t begin = from; begin < keys.size(); begin += kKeyBlock) {
    const auto block = keys.subspan(begin, std::min(kKeyBlock, keys.size() - begin));
    kernels::CountBelow(block, negatives_.keys(), below.data(), at_most.data());
    double precision = 0;
    uint64_t twice_outranked = 0;
    for (size_t i = 0; i < block.size(); ++i) {
      // A product in place of a branch, which ties would make unpredictable.
      tie_start = std::max(tie_start, (begin + i) * (block[i] != previous));
      previous = block[i];
      const auto true_positives = static_cast<int64_t>(all_positives - tie_start);
      const auto false_positives = static_cast<int64_t>(all_negatives - below[i]);
      precision += static_cast<double>(true_positives) /
                   static_cast<double>(true_positives + false_positives);
      twice_outranked += below[i] + at_most[i];
    }
    sums.precision += precision;
    sums.outranked += static_cast<double>(twice_outranked) / 2;
  }
  return sums;
}

template <typename Score>
AreaEstimate ExactRanking<Score>::ComputeAreas() const {
  const Sums sums = SumOverPositives(0, positives(), 0, 0);
  return {AreasFromSums(sums.precision, sums.outranked, positives(), negatives())};
}

template <typename Score>
WeightedOutcomes ExactRanking<Score>::CountAt(double threshold) const {
  const auto rejected = [threshold](std::span<const Key> keys) {
    const auto first_accepted = std::ranges::partition_point(
        keys, [threshold](Key key) { return kernels::FromSortKey<Score>(key) < threshold; });
    return static_cast<double>(first_accepted - keys.begin());
  };
  const double false_negatives = rejected(positives_.keys());
  const double true_negatives = rejected(negatives_.keys());
  return {positives() - false_negatives, negatives() - true_negatives, true_negatives,
          false_negatives};
}

template class ExactRanking<float>;
template class ExactRanking<double>;

std::unique_ptr<Ranking> MakeExactRanking(ScoreType type) {
  if (type == ScoreType::kFloat64) return std::make_unique<ExactRanking<double>>();
  return std::make_unique<ExactRanking<float>>();
}

}  // namespace neural::metrics
