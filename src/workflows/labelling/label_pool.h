#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "neural/workflows/labelling.h"
#include "read/files/ids.h"

namespace neural::workflows {

// The predictions that labels are wanted for. Each list has an entry a row, or is empty.
struct LabelPool {
  policy::Policy policy;  // All but its rules and its promise.
  ScoreType compared_type = ScoreType::kFloat64;
  std::vector<std::string> classes;
  io::IdIndex index;
  std::vector<double> scores;
  std::vector<int32_t> answers;  // The model's; -1 for a row that no policy may decide.
  std::vector<int32_t> labels;   // That came with the pool; -1 for none.
  std::vector<uint64_t> groups;  // Hashes of their names.

  // Of a log.
  std::vector<policy::Action> decisions;
  std::vector<uint8_t> marked;
  std::vector<uint64_t> runs;  // Rows with the same value were marked at the same rate.

  std::vector<TextColumn> kept;  // The shown columns, and a review's short list.

  size_t rows() const { return scores.size(); }
  const TextColumn* Kept(std::string_view name) const;  // Null if there is none.

  // Of the ids, scores and answers, whatever their order.
  uint64_t Fingerprint() const;
};

LabelPool ReadLabelPool(const LabellingJob& job, ThreadPool& pool, const Progress& progress);

// Whether a log's column of this name tells what the model answered.
bool NamesAColumnOfTheLog(std::string_view name);

}  // namespace neural::workflows
