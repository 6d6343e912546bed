#include <algorithm>
#include <cmath>

#include "compare/paired_tests.h"
#include "measure/base/binomial.h"

namespace neural::metrics {
namespace {

enum Area { kPrecisionArea, kRocArea, kRiskArea, kJointRiskArea };

// Rows of equal rank: ranked[begin, end), below `errors_above` negative rows.
struct Tie {
  size_t begin = 0;
  size_t end = 0;
  double errors_above = 0;
  double errors = 0;
};

// Walks up from the lowest tie, since a row's weight counts at its own threshold and all lower
// ones.
template <typename Visit>
void ForEachTieUpward(std::span<const RankedRow> ranked, double all_errors, const Visit& visit) {
  Tie tie = {ranked.size(), ranked.size(), all_errors};
  while (tie.begin > 0) {
    tie = {tie.begin, tie.begin, tie.errors_above, 0};
    do {
      tie.errors += ranked[--tie.begin].positive ? 0 : 1;
    } while (tie.begin > 0 && !ranked[tie.begin - 1].ends_tie);
    tie.errors_above -= tie.errors;
    visit(tie);
  }
}

// Each area is a sum over ties, divided by a count of rows or pairs. This keeps the sums so far,
// and gives their derivatives by the weight of a row in the tie that was added last.
class AreaSums {
 public:
  AreaSums(double rows, double errors) : rows_(rows), errors_(errors) {}

  // For a negative row, then a positive one.
  std::array<Influence, 2> Add(const Tie& tie) {
    const auto above = static_cast<double>(tie.begin);
    const auto accepted = static_cast<double>(tie.end);
    const double size = accepted - above;
    const double hits = size - tie.errors;
    const double precision = 1 - (tie.errors_above + tie.errors) / accepted;
    precision_gain_ += hits * (1 - precision) / accepted;
    precision_loss_ += hits * precision / accepted;
    const double errors_halfway = tie.errors_above + tie.errors / 2;
    const double hits_halfway = above + size / 2 - errors_halfway;

    // The risk is averaged over the places that a row can take in its tie.
    double risk = 0;
    double added_risk = 0;
    for (size_t place = tie.end; place > tie.begin; --place) {
      const double step = 1 / static_cast<double>(place);
      const double here =
          (tie.errors_above + static_cast<double>(place - tie.begin) * tie.errors / size) * step;
      sums_[kRiskArea] += here;
      risk_loss_ += here * step;
      risk_gain_ += step;
      risk += here - risk_loss_;
      added_risk += risk_gain_;
    }
    sums_[kPrecisionArea] += hits * precision;
    sums_[kRocArea] += tie.errors * hits_halfway;
    sums_[kJointRiskArea] += size * errors_halfway;
    return {{{-precision_loss_, hits_halfway, (risk + added_risk) / size,
              errors_halfway + rows_ - above - size / 2},
             {precision + precision_gain_, errors_ - errors_halfway, risk / size, errors_halfway}}};
  }

  const Influence& sums() const { return sums_; }

 private:
  double rows_;
  double errors_;
  Influence sums_{};
  double precision_gain_ = 0;
  double precision_loss_ = 0;
  double risk_gain_ = 0;
  double risk_loss_ = 0;
};

Significance TestOneArea(double difference, std::span<const Influence> rows, Area area) {
  if (std::isnan(difference)) return {};
  double variance = 0;
  double fourth_powers = 0;
  for (const Influence& row : rows) {
    const double square = row[area] * row[area];
    variance += square;
    fourth_powers += square * square;
  }
  // What is left of two equal rankings is rounding.
  constexpr double kRounding = 1e-13;
  if (std::sqrt(variance) < kRounding) {
    return std::abs(difference) < kRounding ? Significance{{0, 0}, 1} : Significance{};
  }
  // As many degrees of freedom as there are rows that matter.
  const double freedom = variance * variance / fourth_powers;
  const double reach = StudentReach(0.05, freedom) * std::sqrt(variance);
  return {{std::max(difference - reach, -1.0), std::min(difference + reach, 1.0)},
          StudentTails(difference / std::sqrt(variance), freedom)};
}

}  // namespace

Influence AddInfluences(std::span<const RankedRow> ranked, double factor,
                        std::span<Influence> sums) {
  const auto rows = static_cast<double>(ranked.size());
  const auto errors = static_cast<double>(std::ranges::count(ranked, false, &RankedRow::positive));
  const double hits = rows - errors;
  const Influence divisors = {hits, hits * errors, rows, rows * rows};
  // The derivatives of the divisors, for a negative row and a positive one.
  const std::array<Influence, 2> growth = {{{0, hits, 1, 2 * rows}, {1, errors, 1, 2 * rows}}};

  AreaSums whole(rows, errors);
  ForEachTieUpward(ranked, errors, [&](const Tie& tie) { whole.Add(tie); });
  Influence areas{};
  Influence scales{};
  for (size_t i = 0; i < areas.size(); ++i) {
    areas[i] = Ratio(whole.sums()[i], divisors[i]);
    scales[i] = Ratio(factor, divisors[i]);
  }
  AreaSums running(rows, errors);
  ForEachTieUpward(ranked, errors, [&](const Tie& tie) {
    const std::array<Influence, 2> derivatives = running.Add(tie);
    for (const RankedRow& one : ranked.subspan(tie.begin, tie.end - tie.begin)) {
      for (size_t i = 0; i < areas.size(); ++i) {
        sums[one.row][i] +=
            (derivatives[one.positive][i] - areas[i] * growth[one.positive][i]) * scales[i];
      }
    }
  });
  return areas;
}

AreaTests TestByInfluence(const Influence& differences, std::span<const Influence> rows) {
  const auto test = [&](Area area) { return TestOneArea(differences[area], rows, area); };
  return {test(kPrecisionArea), test(kRocArea), test(kRiskArea), test(kJointRiskArea)};
}

Influence PairedInfluences(std::span<const RankedRow> a, std::span<const RankedRow> b,
                           std::span<Influence> rows) {
  Influence differences = AddInfluences(a, 1, rows);
  const Influence of_b = AddInfluences(b, -1, rows);
  for (size_t i = 0; i < differences.size(); ++i) differences[i] -= of_b[i];
  return differences;
}

AreaTests PairedInfluence(std::span<const RankedRow> a, std::span<const RankedRow> b) {
  std::vector<Influence> rows(a.size());
  const Influence differences = PairedInfluences(a, b, rows);
  return TestByInfluence(differences, rows);
}

}  // namespace neural::metrics
