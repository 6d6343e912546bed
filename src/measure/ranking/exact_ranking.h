#pragma once

#include <limits>

#include "kernels/sort.h"
#include "measure/ranking/key_buffer.h"
#include "measure/ranking/ranking.h"

namespace neural::metrics {

// Rows without weights, as two sorted arrays of integer keys: the positives and the negatives.
// `Score` is float or double.
template <typename Score>
class ExactRanking final : public Ranking {
 public:
  using Key = kernels::SortKey<Score>;

  struct Sums {
    double precision = 0;
    double outranked = 0;  // Among this ranking's own negatives.
  };

  // Given a range of keys it ignores the rows outside, so that threads can each rank a part.
  explicit ExactRanking(Key lowest = 0, Key highest = std::numeric_limits<Key>::max())
      : lowest_(lowest), highest_(highest) {}

  std::unique_ptr<Ranking> Clone() const override;
  void Add(const ScoredRows& rows) override;
  void Merge(const Ranking& other) override;
  void Transfer(Archive& archive) override;
  void Sort() override;
  void VisitGroups(const GroupVisitor& visit) const override;
  AreaEstimate ComputeAreas() const override;
  WeightedOutcomes CountAt(double threshold) const override;

  size_t positives() const { return positives_.size(); }
  size_t negatives() const { return negatives_.size(); }

  // False when a NaN was added. Only after Sort().
  bool AllAreNumbers() const;

  // The terms of AreasFromSums for the positives [from, to), counted from the lowest, given the
  // rows that rank above all of this ranking's.
  Sums SumOverPositives(size_t from, size_t to, size_t positives_above,
                        size_t negatives_above) const;

 private:
  void AddBlock(std::span<const Score> scores, const uint8_t* positive);

  Key lowest_;
  Key highest_;
  KeyBuffer<Key> positives_;
  KeyBuffer<Key> negatives_;
};

extern template class ExactRanking<float>;
extern template class ExactRanking<double>;

}  // namespace neural::metrics
