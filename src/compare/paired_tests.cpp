#include "compare/paired_tests.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

#include "kernels/sort.h"
#include "measure/base/binomial.h"

namespace neural::metrics {
namespace {

// The 95% interval of a normal estimate of the difference of two shares.
Interval NormalInterval(double centre, double variance) {
  const double reach = 1.959963984540054 * std::sqrt(variance);
  return {std::max(centre - reach, -1.0), std::min(centre + reach, 1.0)};
}

// For each row, the rows of the other kind that rank above it; a tie counts half.
std::vector<double> RivalsAbove(std::span<const RankedRow> ranked) {
  std::vector<double> rivals(ranked.size());
  std::array<double, 2> above{};  // Negatives, then positives.
  std::array<double, 2> tied{};
  size_t tie_start = 0;
  for (size_t i = 0; i < ranked.size(); ++i) {
    ++tied[ranked[i].positive];
    if (!ranked[i].ends_tie) continue;
    for (; tie_start <= i; ++tie_start) {
      const bool rival = !ranked[tie_start].positive;
      rivals[ranked[tie_start].row] = above[rival] + tied[rival] / 2;
    }
    above = {above[0] + tied[0], above[1] + tied[1]};
    tied = {};
  }
  return rivals;
}

struct MeanEstimate {
  double mean = 0;
  double variance = 0;  // Of the mean.
};

MeanEstimate EstimateMean(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  MeanEstimate estimate;
  for (const double value : values) estimate.mean += value;
  estimate.mean /= count;
  for (const double value : values) estimate.variance += std::pow(value - estimate.mean, 2);
  estimate.variance /= count * (count - 1);
  return estimate;
}

}  // namespace

std::vector<RankedRow> RankRows(std::span<const double> ranks, std::span<const uint8_t> positive) {
  // The vector sort takes plain integers, so the row stands in the low bits of its key. Rows whose
  // other bits are equal are put in order afterwards.
  const uint64_t row_bits = std::bit_ceil(ranks.size() + 1) - 1;
  std::vector<uint64_t> keys(ranks.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    keys[row] = (~kernels::ToSortKey(ranks[row]) & ~row_bits) | row;
  }
  kernels::SortKeys(keys);
  const auto rank_of = [&](uint64_t key) { return ranks[key & row_bits]; };
  std::vector<RankedRow> ranked;
  ranked.reserve(keys.size());
  for (auto first = keys.begin(); first != keys.end();) {
    const auto last =
        std::find_if(first, keys.end(), [&](uint64_t key) { return (key ^ *first) > row_bits; });
    if (!std::ranges::is_sorted(first, last, std::greater(), rank_of)) {
      std::ranges::sort(first, last, std::greater(), rank_of);
    }
    for (; first != last; ++first) {
      const size_t row = *first & row_bits;
      ranked.push_back(
          {row, positive[row] != 0, first + 1 == last || rank_of(first[1]) != ranks[row]});
    }
  }
  return ranked;
}

Significance RateDifference(RateCells cells) {
  ++cells[kHit][kMiss];
  ++cells[kMiss][kHit];
  std::array<double, 3> of_a{};
  std::array<double, 3> of_b{};
  for (size_t a = 0; a < 3; ++a) {
    for (size_t b = 0; b < 3; ++b) {
      of_a[a] += static_cast<double>(cells[a][b]);
      of_b[b] += static_cast<double>(cells[a][b]);
    }
  }
  const auto rate = [](const auto& rows) { return rows[kHit] / (rows[kHit] + rows[kMiss]); };
  const auto influence = [&](const auto& rows, size_t role) {
    if (role == kOutside) return 0.0;
    return ((role == kHit ? 1 : 0) - rate(rows)) / (rows[kHit] + rows[kMiss]);
  };
  double variance = 0;
  for (size_t a = 0; a < 3; ++a) {
    for (size_t b = 0; b < 3; ++b) {
      variance +=
          static_cast<double>(cells[a][b]) * std::pow(influence(of_a, a) - influence(of_b, b), 2);
    }
  }
  const double difference = rate(of_a) - rate(of_b);
  return {NormalInterval(difference, variance),
          std::erfc(std::abs(difference) / std::sqrt(2 * variance))};
}

Significance McNemar(int64_t only_a, int64_t only_b, int64_t rows) {
  const double share_a = Ratio(only_a + 1, rows + 2);
  const double share_b = Ratio(only_b + 1, rows + 2);
  const double centre = share_a - share_b;
  const double variance = (share_a + share_b - centre * centre) / static_cast<double>(rows + 2);
  return {NormalInterval(centre, variance),
          std::min(1.0, 2 * BinomialCdf(std::min(only_a, only_b), only_a + only_b, 0.5))};
}

Significance DeLong(std::span<const RankedRow> a, std::span<const RankedRow> b) {
  const std::vector<double> in_a = RivalsAbove(a);
  const std::vector<double> in_b = RivalsAbove(b);
  // For each row, how many more of its pairs A puts in the right order than B. They are multiples
  // of a half, so a variance of none comes out as exactly 0.
  std::vector<double> of_positives;
  std::vector<double> of_negatives;
  for (const RankedRow& ranked : a) {
    const double more_above = in_a[ranked.row] - in_b[ranked.row];
    if (ranked.positive) {
      of_positives.push_back(-more_above);
    } else {
      of_negatives.push_back(more_above);
    }
  }
  if (of_positives.size() < 2 || of_negatives.size() < 2) return {};

  const auto positives = static_cast<double>(of_positives.size());
  const auto negatives = static_cast<double>(of_negatives.size());
  const MeanEstimate by_positives = EstimateMean(of_positives);
  const double difference = by_positives.mean / negatives;
  const double variance = by_positives.variance / (negatives * negatives) +
                          EstimateMean(of_negatives).variance / (positives * positives);
  if (variance == 0) return difference == 0 ? Significance{{0, 0}, 1} : Significance{};
  return {NormalInterval(difference, variance),
          std::erfc(std::abs(difference) / std::sqrt(2 * variance))};
}

}  // namespace neural::metrics
