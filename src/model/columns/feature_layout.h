#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/packing.h"
#include "model/columns/features.h"
#include "neural/data/encoder.h"

namespace neural::data {

// Where the features of each column of an encoder lie, and the loops that put them there.
class FeatureLayout {
 public:
  explicit FeatureLayout(std::span<const InputColumn> columns);

  const Packing& packing() const { return packing_; }            // Of the dense features.
  const std::vector<size_t>& sparse() const { return sparse_; }  // The count of each such part.

  // `encoder` is the one of these columns. `out` is [rows][packing().width()] for the first, and
  // [rows][packing().features] for the second.
  void WritePacked(const Encoder& encoder, Rows rows, MatrixView<float> out) const;
  void WriteDense(const Encoder& encoder, Rows rows, MatrixView<float> out) const;
  void WriteSparse(const Encoder& encoder, Rows rows, Features& out) const;

 private:
  struct Column {
    size_t index = 0;
    std::vector<FeatureWriter::Place> packed;
    std::vector<FeatureWriter::Place> spread;  // A group's number lies on its first feature.
  };
  // Neighbouring columns that are only scaled. A wide table is mostly such, and would be slow with
  // a call for each value.
  struct ScaledRun {
    size_t first_value = 0;
    size_t first_feature = 0;
    std::vector<float> centers;
    std::vector<float> scales;
  };

  FeatureWriter::Place Reserve(const FeaturePart& part);
  void Sort(std::span<const InputColumn> columns, std::vector<Column> placed);
  void WriteScaledRuns(Rows rows, MatrixView<float> out) const;

  Packing packing_;
  std::vector<size_t> sparse_;
  // Each column with features is in one of these three.
  std::vector<ScaledRun> runs_;
  std::vector<Column> dense_;
  std::vector<Column> others_;
};

}  // namespace neural::data
