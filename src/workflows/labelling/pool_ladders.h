#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "certify/labelling/ladder.h"
#include "workflows/labelling/label_pool.h"

namespace neural::workflows {

// The ladder of a pool, or one for each predicted class. They share the risk, and take turns.
class PoolLadders {
 public:
  // `pool` must outlive it. Throws Error where it has too few rows.
  PoolLadders(const LabelPool& pool, const LabellingJob& job);

  void Set(uint32_t row, metrics::Known known);
  void ForgetAll();

  std::vector<uint32_t> Next(size_t count, std::span<const uint32_t> pending);

  // The share of the pool's rows that is certified.
  double Coverage();

  // Fills in what is certified.
  void Describe(LabellingStatus& status);

 private:
  struct Part {
    std::vector<uint32_t> rows;             // In the ladder's order.
    std::optional<metrics::Ladder> ladder;  // Unless it has too few rows.
    int64_t answered = 0;
  };

  Part& PartOf(uint32_t row) { return parts_[per_class_ ? pool_->answers[row] : 0]; }
  std::vector<policy::Rule> Rules();

  const LabelPool* pool_;
  bool per_class_;
  double precision_;
  double level_;
  std::vector<Part> parts_;
  std::vector<uint32_t> places_;  // Of each row in its part, or kNowhere.
  std::vector<metrics::Known> known_;
};

}  // namespace neural::workflows
