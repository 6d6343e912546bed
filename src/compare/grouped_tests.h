#pragma once

#include <span>

#include "certify/sample/row_keys.h"
#include "compare/paired_tests.h"

// The paired tests with each group of rows as one draw. A group's influence on a difference is the
// sum of its rows', and the test is TestByInfluence on those sums. One group allows no test.
namespace neural::metrics {

AreaTests TestByGroups(const Influence& differences, std::span<const Influence> rows,
                       const Groups& groups);

AreaTests AreasByGroups(std::span<const RankedRow> a, std::span<const RankedRow> b,
                        const Groups& groups);

// What one row adds to a rate of A and of B.
struct RateRow {
  size_t row = 0;
  RateRole a = kOutside;
  RateRole b = kOutside;
};

Significance RateByGroups(std::span<const RateRow> rows, const Groups& groups);

}  // namespace neural::metrics
