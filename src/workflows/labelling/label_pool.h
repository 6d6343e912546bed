#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/workflows/labelling.h"

namespace neural::workflows {

// Finds rows by their ids.
class IdIndex {
 public:
  IdIndex() = default;
  // The seed decides order(). Throws Error for an id that occurs twice in `source`.
  IdIndex(TextColumn ids, uint64_t seed, std::string_view source);

  const TextColumn& ids() const { return ids_; }
  std::optional<uint32_t> Find(std::string_view id) const;
  uint64_t HashOf(uint32_t row) const;

  // Each row with the hash of its id, in the order of the hashes: a random one.
  const std::vector<std::pair<uint64_t, uint32_t>>& order() const { return order_; }

 private:
  TextColumn ids_;
  uint64_t seed_ = 0;
  std::vector<std::pair<uint64_t, uint32_t>> order_;
};

// The predictions that labels are wanted for. Each list has an entry a row, or is empty.
struct LabelPool {
  policy::Policy policy;  // All but its rules and its promise.
  ScoreType compared_type = ScoreType::kFloat64;
  std::vector<std::string> classes;
  IdIndex index;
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
  const TextColumn* Kept(std::string_view name) const;

  // Of the ids, scores and answers, whatever their order.
  uint64_t Fingerprint() const;
};

LabelPool ReadLabelPool(const LabellingJob& job, ThreadPool& pool, const Progress& progress);

// Whether a log's column of this name tells what the model answered.
bool NamesAColumnOfTheLog(std::string_view name);

// The rows that a promise may rest on, in an order that is random and depends on no label.
std::vector<uint32_t> RowsInRandomOrder(const LabelPool& pool);

}  // namespace neural::workflows
