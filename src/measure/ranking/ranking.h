#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "measure/base/archive.h"
#include "neural/metrics/curve.h"
#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// Rows that no threshold on the curve can part: those of one score, or of one bin.
struct Group {
  double score = 0;  // The lowest among them.
  double positives = 0;
  double negatives = 0;
};

struct AreaEstimate {
  Areas areas;
  Interval average_precision_bounds;  // Undefined where the areas are exact.
  Interval roc_auc_bounds;
};

struct RiskAreas {
  double aurc = kUndefined;
  double augrc = kUndefined;
};

// Rows of (score, positive) in order of score: the one structure behind every curve and area, in
// either view. Add and merge, then sort, then ask.
class Ranking {
 public:
  virtual ~Ranking() = default;
  virtual std::unique_ptr<Ranking> Clone() const = 0;

  // No score may be NaN.
  virtual void Add(const ScoredRows& rows) = 0;
  // `other` was made with the same arguments, and is another object.
  virtual void Merge(const Ranking& other) = 0;
  virtual void Transfer(Archive& archive) = 0;
  virtual void Sort() = 0;

  // Visits all groups from the highest score down, a few at a time.
  using GroupVisitor = std::function<void(std::span<const Group>)>;
  virtual void VisitGroups(const GroupVisitor& visit) const = 0;

  // These follow from the groups; a subclass overrides one where it knows better.
  virtual AreaEstimate ComputeAreas() const;
  virtual WeightedOutcomes CountAt(double threshold) const;

  // The AURC has a meaning only for rows without weights, and takes a step for each of them.
  RiskAreas ComputeRiskAreas(bool with_aurc) const;

  // Continues `curve`, whose scores are all higher than these.
  void AppendTo(Curve& curve) const;

 protected:
  // Gathers groups for a visitor; the last few go out with Finish().
  class GroupBuffer {
   public:
    explicit GroupBuffer(const GroupVisitor& visit) : visit_(visit) {}
    void Push(const Group& group) {
      groups_[count_++] = group;
      if (count_ == groups_.size()) Finish();
    }
    void Finish() { visit_(std::span(groups_).first(std::exchange(count_, 0))); }

   private:
    const GroupVisitor& visit_;
    std::array<Group, 256> groups_;
    size_t count_ = 0;
  };
};

// Areas from their sums over the positive rows: of the precision at each, and of the negatives
// that each outranks (a tie counting half).
Areas AreasFromSums(double precision_sum, double outranked_sum, double positives, double negatives);

// Keeps every row.
std::unique_ptr<Ranking> MakeExactRanking(ScoreType type);
std::unique_ptr<Ranking> MakeWeightedRanking();

// Where scores lie, so that bins can be dense there.
enum class ScoreScale { kProbability, kNegatedProbability, kLogOdds, kAny };

// Keeps counts in bins that are fixed in advance. A doubling of the odds, or of a raw score, has
// at most 2^`resolution` of them.
std::unique_ptr<Ranking> MakeBinnedRanking(ScoreScale scale, int resolution, bool weighted);

// Calls visit(row, score) for each row of a one-column matrix.
template <typename Visit>
void ForEachScore(const ScoreMatrix& scores, const Visit& visit) {
  std::array<double, 512> block;
  for (size_t begin = 0; begin < scores.rows; begin += block.size()) {
    const size_t end = std::min(begin + block.size(), scores.rows);
    scores.CopyRows(begin, end, block);
    for (size_t row = begin; row < end; ++row) visit(row, block[row - begin]);
  }
}

}  // namespace neural::metrics
