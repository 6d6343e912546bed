#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/text_column.h"
#include "neural/policy/decide.h"
#include "neural/workflows/apply.h"
#include "policy/audit_sample.h"

namespace neural::workflows {

// Writes and counts decided rows, for `apply` and `predict` alike: the id and the kept columns, the
// prediction and its confidence, the command's own columns, the decision, and a reviewer's aids.
class DecisionCsv {
 public:
  struct Format {
    ReviewOptions review;
    bool with_decision = true;
    std::string own_headings;  // Each begins with a comma.
  };

  struct Rows {
    const policy::Decisions& decisions;
    const TextColumn* ids = nullptr;
    std::span<const TextColumn> kept;
    std::function<std::string_view(size_t row)> slice_of;  // Needed where the policy has slices.
    std::function<void(size_t row, std::string& line)> append_own;
    size_t first = 0;  // Where the decided rows start in `ids` and `kept`.
  };

  // `policy` must outlive it.
  DecisionCsv(const policy::Policy& policy, Format format,
              std::function<void(std::string_view)> write);

  // The header goes out with the first rows, so that a fault in them leaves no output at all.
  void Write(const Rows& rows, ThreadPool& pool);

  // Writes the header, if no rows came.
  void Finish(const std::optional<std::string>& id, std::span<const std::string> keep);

  const DecisionCounts& counts() const { return counts_; }

 private:
  void WriteHeader(std::span<const std::string> leading);
  bool IsMarked(const Rows& rows, size_t row) const;
  void AppendLine(const Rows& rows, size_t row, std::string& text) const;

  const policy::Policy& policy_;
  Format format_;
  std::function<void(std::string_view)> write_;
  std::optional<policy::AuditSample> sample_;
  bool has_header_ = false;
  bool adds_slice_ = false;
  std::vector<std::string> class_cells_;
  std::vector<std::string> parts_;  // Kept for their memory.
  DecisionCounts counts_;
};

}  // namespace neural::workflows
