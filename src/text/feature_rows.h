#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/sparse.h"

namespace neural::text {

using kernels::Term;

// What the members read of some rows: the n-grams of each, and then its other columns' features.
class FeatureRows {
 public:
  size_t size() const { return starts_.size() - 1; }
  std::span<const Term> operator[](size_t row) const {
    return {terms_.data() + starts_[row], terms_.data() + starts_[row + 1]};
  }

  void Reserve(size_t terms) { terms_.reserve(terms); }

  // Adds to the next row, and ends it.
  std::span<Term> Extend(size_t terms) {
    terms_.resize(terms_.size() + terms);
    return std::span(terms_).last(terms);
  }
  void EndRow() { starts_.push_back(terms_.size()); }

 private:
  std::vector<Term> terms_;
  std::vector<size_t> starts_ = {0};
};

// Gives the rows from `begin` up to `end`, and is called from many threads at once.
using FeatureSource = std::function<FeatureRows(size_t begin, size_t end)>;

}  // namespace neural::text
