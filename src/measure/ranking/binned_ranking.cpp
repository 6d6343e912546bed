#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <ranges>
#include <vector>

#include "measure/ranking/ranking.h"

namespace neural::metrics {
namespace {

// Scores are placed on a line of octaves, half of them either side of even odds (or of zero).
// Saved evaluators hold bin numbers, so a change here needs a new format version.
constexpr int kOctaves = 256;
constexpr int kMiddleOctave = kOctaves / 2;

// A piecewise-linear log2, read off the bits: cheap, and sure never to fall as `value` rises.
double RoughLog2(double value) {
  const auto bits = std::bit_cast<int64_t>(value > 0 ? value : 0.0);
  return static_cast<double>(bits - std::bit_cast<int64_t>(1.0)) * 0x1p-52;
}

// Real probabilities pile up near 0 and 1, where bins of equal width would lose the whole curve.
double OctavesFromEvenOdds(double probability) {
  return std::copysign(RoughLog2(std::min(probability, 1 - probability)) + 1, probability - 0.5);
}

double OctavesFromMiddle(ScoreScale scale, double score) {
  switch (scale) {
    case ScoreScale::kProbability:
      return OctavesFromEvenOdds(score);
    case ScoreScale::kNegatedProbability:
      return -OctavesFromEvenOdds(-score);
    case ScoreScale::kLogOdds:
      return score * std::numbers::log2e;
    case ScoreScale::kAny:
      break;
  }
  return std::copysign(std::max(RoughLog2(std::abs(score)) + kMiddleOctave / 2.0, 0.0), score);
}

// How far an octave is from where most scores lie: even odds, or raw scores near +1 and -1.
int Remoteness(ScoreScale scale, int octave) {
  const int outward = octave < kMiddleOctave ? kMiddleOctave - 1 - octave : octave - kMiddleOctave;
  return scale == ScoreScale::kAny ? std::abs(outward - kMiddleOctave / 2) : outward;
}

// The least that a bin's positives can add to the sum of precisions: when they follow all `wrong`
// rows one by one. The precision is concave in their number, so its integral is a bound; rows of
// unit weight allow the tighter one that is centred on each row.
double LeastPrecisionSum(double positives, double right_before, double wrong, bool weighted) {
  if (wrong == 0) return positives;
  return positives - wrong * std::log1p(positives / (right_before + wrong + (weighted ? 0 : 0.5)));
}

class BinnedRanking final : public Ranking {
 public:
  BinnedRanking(ScoreScale scale, int resolution, bool weighted)
      : scale_(scale), weighted_(weighted) {
    for (int octave = 0; octave < kOctaves; ++octave) {
      const int coarsening = std::min({Remoteness(scale, octave) / 4, 5, resolution});
      first_bin_[octave + 1] = first_bin_[octave] + (1 << (resolution - coarsening));
    }
    bins_.resize(first_bin_.back());
  }

  std::unique_ptr<Ranking> Clone() const override { return std::make_unique<BinnedRanking>(*this); }

  void Add(const ScoredRows& rows) override {
    ForEachScore(rows.scores, [&](size_t row, double score) {
      const double weight = weighted_ ? rows.weights[row] : 1;
      const double positive = rows.positive[row];
      if (weight > 0) {
        bins_[BinOf(score)].Absorb({weight * positive, weight * (1 - positive), score, score});
      }
    });
  }

  void Merge(const Ranking& other) override {
    const std::vector<Bin>& more = dynamic_cast<const BinnedRanking&>(other).bins_;
    for (size_t i = 0; i < bins_.size(); ++i) bins_[i].Absorb(more[i]);
  }

  void Transfer(Archive& archive) override {
    std::vector<uint64_t> used;
    for (size_t i = 0; i < bins_.size(); ++i) {
      if (!bins_[i].empty()) used.push_back(i);
    }
    archive(used);
    for (const uint64_t i : used) {
      Archive::Require(i < bins_.size());
      archive(bins_[i].positives, bins_[i].negatives, bins_[i].lowest, bins_[i].highest);
    }
  }

  // Bins are in order from the start.
  void Sort() override {}

  void VisitGroups(const GroupVisitor& visit) const override {
    GroupBuffer buffer(visit);
    for (const Bin& bin : std::views::reverse(bins_)) {
      if (!bin.empty()) buffer.Push({bin.lowest + 0.0, bin.positives, bin.negatives});
    }
    buffer.Finish();
  }

  // The estimate reads each bin as a tie. The bounds put its positives first, and last.
  AreaEstimate ComputeAreas() const override {
    double right = 0;
    double wrong = 0;
    Interval precision_sum = {0, 0};
    Interval outranked_sum = {0, 0};
    for (const Bin& bin : std::views::reverse(bins_)) {
      if (bin.empty()) continue;
      const double positives = bin.positives;
      const double negatives = bin.negatives;
      const double after = right + positives;
      if (bin.lowest == bin.highest) {
        const double precision = positives * (after / (after + (wrong + negatives)));
        const double outranked = negatives * (right + positives / 2);
        precision_sum = {precision_sum.lower + precision, precision_sum.upper + precision};
        outranked_sum = {outranked_sum.lower + outranked, outranked_sum.upper + outranked};
      } else {
        precision_sum.lower += LeastPrecisionSum(positives, right, wrong + negatives, weighted_);
        precision_sum.upper += positives > 0 ? positives * (after / (after + wrong)) : 0;
        outranked_sum.lower += negatives * right;
        outranked_sum.upper += negatives * after;
      }
      right = after;
      wrong += negatives;
    }
    const Areas lower = AreasFromSums(precision_sum.lower, outranked_sum.lower, right, wrong);
    const Areas upper = AreasFromSums(precision_sum.upper, outranked_sum.upper, right, wrong);
    return {Ranking::ComputeAreas().areas,
            {lower.average_precision, upper.average_precision},
            {lower.roc_auc, upper.roc_auc}};
  }

 private:
  struct Bin {
    double positives = 0;
    double negatives = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();

    bool empty() const { return lowest > highest; }
    void Absorb(const Bin& other) {
      positives += other.positives;
      negatives += other.negatives;
      lowest = std::min(lowest, other.lowest);
      highest = std::max(highest, other.highest);
    }
  };

  int BinOf(double score) const {
    const double place =
        std::clamp(OctavesFromMiddle(scale_, score) + kMiddleOctave, 0.0, kOctaves - 0x1p-20);
    const auto octave = static_cast<int>(place);
    const int bins = first_bin_[octave + 1] - first_bin_[octave];
    return first_bin_[octave] + static_cast<int>((place - octave) * bins);
  }

  ScoreScale scale_;
  bool weighted_;
  std::array<int, kOctaves + 1> first_bin_{};
  std::vector<Bin> bins_;
};

}  // namespace

std::unique_ptr<Ranking> MakeBinnedRanking(ScoreScale scale, int resolution, bool weighted) {
  return std::make_unique<BinnedRanking>(scale, resolution, weighted);
}

}  // namespace neural::metrics
