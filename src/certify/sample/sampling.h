#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "certify/sample/held_rows.h"

// Seeded draws of rows, which do not depend on the order in which the rows came.
namespace neural::metrics {

// Which row of a group of `size` is kept, if any, given a uniform number in [0, 1).
std::optional<size_t> KeptPlace(size_t size, int64_t cap, double uniform);

// The seed of all draws from the rows of this curve. A seed alone would keep the same place of the
// same group in every sample, and could so favour right rows.
uint64_t SeedForSample(uint64_t seed, const Curve& curve);

// At most one row of each group. Answers and slices must be numbered in an order of their names.
std::vector<size_t> OneRowOfEachGroup(const HeldRows& rows, const Groups& groups, int64_t cap,
                                      uint64_t seed);

// One row of each point of a curve that counts rows.
Curve OneRowOfEachScore(const Curve& curve, uint64_t seed);

// Whether many rows of a curve that counts rows are copies. Copies share their score and always
// their outcome, while rows that tie by chance disagree about as often as their neighbours do.
bool LookCopied(const Curve& curve, ScoreKind kind);

struct QuarterAndRest {
  std::vector<size_t> quarter;  // In order of content.
  std::vector<size_t> rest;
};

// A quarter of the rows, or of the groups if there are any. `contents` has a hash of each row.
QuarterAndRest DrawQuarter(std::span<const uint64_t> contents, std::span<const uint64_t> groups,
                           uint64_t seed);

}  // namespace neural::metrics
