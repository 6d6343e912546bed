#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/safetensors.h"
#include "data/column_rules.h"
#include "neural/nn/network.h"

// An unfinished training run between two epochs, as docs/formats.md describes it.
namespace neural::formats {

struct RunRecord {
  // What a run must share with this one to go on from it, by name.
  std::map<std::string, std::string> settings;
  std::string simd;
  // The figures of each finished epoch, by name. All are finite.
  std::vector<std::map<std::string, double>> epochs;
  data::ColumnRules columns;  // By which the run read its table.

  bool operator==(const RunRecord&) const = default;
};

std::string SerializeCheckpoint(const RunRecord& record,
                                std::span<const nn::NamedMatrix<float>> state);

// Views the file's bytes, which must outlive it. Errors give the cause but not the file.
class CheckpointReader {
 public:
  explicit CheckpointReader(std::string_view bytes);

  const RunRecord& record() const { return record_; }

  // Fills each matrix from the one stored under its name.
  void Restore(std::span<const nn::NamedMatrix<float>> state) const;

 private:
  SafetensorsReader file_;
  RunRecord record_;
};

}  // namespace neural::formats
