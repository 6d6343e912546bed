#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "predictions/bind/roles.h"
#include "predictions/labels/allowed_answers.h"

namespace neural::io {

// Tells a language model's answers from its failures, and counts those.
class ReplyJudge {
 public:
  // Both must outlive this, and `roles` has replies.
  ReplyJudge(const Roles& roles, const InputOptions& options);

  // Fills `answers` with each row's class, or a blank where it has failed. Throws Error for the
  // reply of another model.
  std::vector<Failure> Judge(const Chunk& chunk, Column& answers) const;

  // For each failure that is not left out.
  void Count(Failure failure, const Chunk& chunk, size_t row);
  std::optional<std::string> Note() const;

 private:
  void CheckModel(const Chunk& chunk) const;

  const Roles& roles_;
  const ReplyRule& rule_;
  const InputOptions& options_;
  AllowedAnswers allowed_;
  std::array<int64_t, static_cast<size_t>(Failure::kOffList) + 1> counts_{};
  std::string first_off_list_;
};

}  // namespace neural::io
