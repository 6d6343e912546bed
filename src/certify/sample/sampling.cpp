#include "certify/sample/sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/hash.h"

namespace neural::metrics {
namespace {

// Each purpose has its own stream of the seed.
constexpr uint64_t kThinningStream = 1;
constexpr uint64_t kQuarterStream = 2;
constexpr uint64_t kScoreStream = 3;

template <typename Key>
std::vector<size_t> RowsSortedBy(size_t rows, const Key& key) {
  std::vector<size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, key);
  return order;
}

// Calls visit(begin, end) for each run of places in [0, count) that have the same key(place).
template <typename Key, typename Visit>
void ForEachRun(size_t count, const Key& key, const Visit& visit) {
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && key(end) == key(begin)) ++end;
    visit(begin, end);
  }
}

struct RowsOfScore {
  double rows = 0;
  double wrong = 0;

  double share_wrong() const { return wrong / rows; }
};

RowsOfScore RowsAtPoint(const Curve& curve, size_t point) {
  const auto step = [point](const std::vector<double>& sums) {
    return sums[point] - (point == 0 ? 0 : sums[point - 1]);
  };
  return {step(curve.true_positives) + step(curve.false_positives), step(curve.false_positives)};
}

// Scores that are rounded, or near 0 or 1, tie among honest rows too.
bool RarelyTies(double score, ScoreKind kind) {
  const bool saturated = kind != ScoreKind::kRaw && !(score > 0.001 && score < 0.999);
  return !saturated && std::abs(score - std::nearbyint(score * 1e4) / 1e4) > 1e-7;
}

}  // namespace

std::optional<size_t> KeptPlace(size_t size, int64_t cap, double uniform) {
  const auto place = static_cast<size_t>(uniform * std::max<double>(cap, size));
  return place < size ? std::optional(place) : std::nullopt;
}

uint64_t SeedForSample(uint64_t seed, const Curve& curve) {
  // Counts, and not scores, so that an array and the file it was saved to give the same draw.
  for (size_t point = 0; point < curve.size(); ++point) {
    const auto whole = [](double rows) {
      return static_cast<uint64_t>(std::min(rows + 0.5, 1e18));
    };
    seed = HashPair(seed + whole(curve.true_positives[point]), whole(curve.false_positives[point]));
  }
  return seed;
}

std::vector<size_t> OneRowOfEachGroup(const HeldRows& rows, const Groups& groups, int64_t cap,
                                      uint64_t seed) {
  const auto at = [](const auto& values, size_t row) { return values.empty() ? 0 : values[row]; };
  const std::vector<size_t> order = RowsSortedBy(rows.size(), [&](size_t row) {
    return std::tuple(groups[row], rows.scores[row], rows.positive[row], at(rows.answers, row),
                      at(rows.slices, row), at(rows.undecidable, row), at(rows.dear_right, row));
  });
  const auto group_at = [&](size_t place) { return UnitOf(groups[order[place]], place); };
  std::vector<size_t> kept;
  ForEachRun(order.size(), group_at, [&](size_t begin, size_t end) {
    const double uniform = Random(HashPair(seed, kThinningStream), group_at(begin)).Uniform();
    if (const auto place = KeptPlace(end - begin, cap, uniform))
      kept.push_back(order[begin + *place]);
  });
  return kept;
}

Curve OneRowOfEachScore(const Curve& curve, uint64_t seed) {
  Curve thinned{.thresholds = curve.thresholds};
  Random random(seed, kScoreStream);
  double wrong = 0;
  for (size_t point = 0; point < curve.size(); ++point) {
    wrong += random.Uniform() < RowsAtPoint(curve, point).share_wrong() ? 1 : 0;
    thinned.true_positives.push_back(static_cast<double>(point + 1) - wrong);
    thinned.false_positives.push_back(wrong);
  }
  return thinned;
}

bool LookCopied(const Curve& curve, ScoreKind kind) {
  constexpr double kFewestTies = 20;
  if (curve.positives() + curve.negatives() < static_cast<double>(curve.size()) + kFewestTies) {
    return false;
  }
  double rows = 0;
  double scores = 0;
  double ties = 0;
  double within = 0;   // The chance that two rows of one score disagree, summed over the ties,
  double between = 0;  // and that one of them disagrees with a row of the next higher score.
  double higher = 0;
  for (size_t point = 0; point < curve.size(); ++point) {
    if (!RarelyTies(curve.thresholds[point], kind)) continue;
    const RowsOfScore here = RowsAtPoint(curve, point);
    const double wrong = here.share_wrong();
    if (scores > 0 && here.rows >= 2) {
      ++ties;
      within += 2 * wrong * (1 - wrong) * here.rows / (here.rows - 1);
      between += wrong * (1 - higher) + higher * (1 - wrong);
    }
    higher = wrong;
    rows += here.rows;
    ++scores;
  }
  return ties >= kFewestTies && 20 * (rows - scores) >= rows && within <= between / 4;
}

// The contents only put the rows in order. Were they to pick the rows, equal rows would all go the
// same way, and whether a row is certified on would depend on its label.
QuarterAndRest DrawQuarter(std::span<const uint64_t> contents, std::span<const uint64_t> groups,
                           uint64_t seed) {
  const std::vector<size_t> order = RowsSortedBy(contents.size(), [&](size_t row) {
    return std::pair(groups.empty() ? 0 : groups[row], contents[row]);
  });
  const auto unit_at = [&](size_t place) {
    return UnitOf(groups.empty() ? kNoGroup : groups[order[place]], place);
  };
  size_t units = 0;
  ForEachRun(order.size(), unit_at, [&units](size_t, size_t) { ++units; });
  size_t wanted = units / 4;
  Random random(seed, kQuarterStream);
  QuarterAndRest parts;
  ForEachRun(order.size(), unit_at, [&](size_t begin, size_t end) {
    const bool drawn = random.Below(units--) < wanted;
    if (drawn) --wanted;
    for (size_t place = begin; place < end; ++place) {
      (drawn ? parts.quarter : parts.rest).push_back(order[place]);
    }
  });
  return parts;
}

}  // namespace neural::metrics
