#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "certify/labelling/ladder.h"
#include "core/votes.h"
#include "predictions/labels/class_matcher.h"
#include "workflows/labelling/label_pool.h"

namespace neural::workflows {

// Counts the answers for each row of a pool, and says what they come to.
class AnswerBook {
 public:
  // What the answers for one row come to.
  enum class Outcome : uint8_t { kOpen, kDisputed, kSkipped, kRight, kWrong };

  // `pool` must outlive it. It starts with the labels that came with the pool.
  AnswerBook(const LabelPool& pool, bool is_review);

  // The label as the pool spells it. Throws Error for one that is no class.
  std::string Spelled(const LabelAnswer& answer) const;

  // Whether a spelled answer would add to what is known of the row.
  bool IsNews(uint32_t row, const LabelAnswer& answer) const;

  void Add(uint32_t row, const LabelAnswer& answer);
  void Remove(uint32_t row, const std::string& labeller);

  Outcome OutcomeOf(uint32_t row) const;
  metrics::Known KnownOf(uint32_t row) const;
  std::vector<uint32_t> rows() const;  // That have answers.

 private:
  bool Agrees(uint32_t row, const std::string& label) const;
  bool Counts(uint32_t row, const LabelAnswer& answer) const;

  const LabelPool* pool_;
  bool is_review_;
  io::ClassMatcher classes_;
  std::unordered_map<uint32_t, std::vector<Vote>> votes_;
};

}  // namespace neural::workflows
