#include "compare/grouped_tests.h"

#include <cmath>
#include <unordered_map>
#include <vector>

namespace neural::metrics {

AreaTests TestByGroups(const Influence& differences, std::span<const Influence> rows,
                       const Groups& groups) {
  std::unordered_map<uint64_t, size_t> places;
  std::vector<Influence> sums;
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto [place, is_new] = places.try_emplace(UnitOf(groups[row], row), sums.size());
    Influence& sum = is_new ? sums.emplace_back() : sums[place->second];
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += rows[row][i];
  }
  if (sums.size() < 2) return {};
  // As in a sample variance: the sums are measured from their own mean.
  const double correction = std::sqrt(Ratio(sums.size(), sums.size() - 1));
  for (Influence& sum : sums) {
    for (double& value : sum) value *= correction;
  }
  return TestByInfluence(differences, sums);
}

AreaTests AreasByGroups(std::span<const RankedRow> a, std::span<const RankedRow> b,
                        const Groups& groups) {
  std::vector<Influence> rows(a.size());
  const Influence differences = PairedInfluences(a, b, rows);
  return TestByGroups(differences, rows, groups);
}

Significance RateByGroups(std::span<const RateRow> rows, const Groups& groups) {
  struct Rate {
    double hits = 0;
    double whole = 0;

    void Add(RateRole role) {
      hits += role == kHit ? 1 : 0;
      whole += role == kOutside ? 0 : 1;
    }
    double value() const { return hits / whole; }
    double InfluenceOf(RateRole role) const {
      return role == kOutside ? 0 : ((role == kHit ? 1 : 0) - value()) / whole;
    }
  };
  Rate a;
  Rate b;
  for (const RateRow& row : rows) {
    a.Add(row.a);
    b.Add(row.b);
  }
  std::vector<Influence> influences;
  Groups of_rows;
  for (const RateRow& row : rows) {
    if (row.a == kOutside && row.b == kOutside) continue;
    influences.push_back({a.InfluenceOf(row.a) - b.InfluenceOf(row.b)});
    of_rows.push_back(groups[row.row]);
  }
  return TestByGroups({a.value() - b.value()}, influences, of_rows).average_precision;
}

}  // namespace neural::metrics
