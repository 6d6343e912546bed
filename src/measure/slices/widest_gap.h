#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// A rate on one slice, such as its right answers out of its rows.
struct Share {
  double part = 0;
  double whole = 0;

  double value() const { return Ratio(part, whole); }
};

struct SliceGap {
  size_t lowest = 0;  // Indices into the shares.
  size_t highest = 0;
  double gap = 0;
  Interval interval;  // Undefined with weights.
};

// The highest share less the lowest; nothing unless two are defined. Among many slices some differ
// by luck, so the interval comes from exact intervals that hold for all slices together. It covers
// the true widest gap, between whichever slices that lies, in at least 95% of samples.
std::optional<SliceGap> WidestGap(std::span<const Share> shares, bool weighted);

}  // namespace neural::metrics
