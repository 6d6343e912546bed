#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "neural/core/matrix_view.h"
#include "neural/core/tensor.h"

namespace neural::data {

// Where a column's features go. The dense ones of all columns lie block after block, in this order,
// which stored weights depend on.
enum class Block {
  // Dense, and written as they are.
  kNumbers,
  kMarks,
  // Dense, and written as one number: which of the features is 1, or -1 for none.
  kCategories,
  kCycles,
  // Dense, and written as one number: a position among knots. See NumberFeatures.
  kRamps,
  // Beside the dense ones, for scorers that are no plain network.
  kSparse,
};

// Neighbouring features of one column.
struct FeaturePart {
  Block block = Block::kNumbers;
  size_t count = 0;      // Above 0.
  size_t zero_knot = 0;  // Of ramps.
};

// Rows in which few features are not 0.
struct SparseRows {
  std::vector<size_t> starts = {0};  // Row r has the entries from starts[r] up to starts[r + 1].
  std::vector<uint32_t> indices;
  std::vector<float> values;

  size_t rows() const { return starts.size() - 1; }
  void EndRow() { starts.push_back(indices.size()); }
};

// What a scorer is given of some rows.
struct Features {
  size_t rows = 0;
  Tensor dense;                       // [rows][Encoder::features()]
  std::vector<SparseRows> sparse;     // One for each kSparse part, in the order of the columns.
  MatrixView<const float> embedding;  // From Encoder::Embed. Encode leaves it empty.
};

// Where one column writes the features of some rows. `part` is an index into its parts().
class FeatureWriter {
 public:
  struct Place {
    Block block;
    size_t first;  // In the dense features, or among the sparse parts.
    size_t count;
  };
  struct Targets {
    MatrixView<float> dense;
    std::span<SparseRows> sparse;
  };

  FeatureWriter(const Targets& targets, std::span<const Place> places)
      : targets_(targets), places_(places) {}

  // [rows][count], or [rows][1] in a block that is written as one number. All must be filled.
  MatrixView<float> Dense(size_t part) const {
    const Place& place = places_[part];
    return targets_.dense.Columns(place.first, place.first + place.count);
  }
  // It is empty, and takes each row in turn.
  SparseRows& Sparse(size_t part) const { return targets_.sparse[places_[part].first]; }

 private:
  const Targets& targets_;
  std::span<const Place> places_;
};

}  // namespace neural::data
