#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "neural/workflows/audit.h"

namespace neural::workflows {

// The answers of the model that a policy defers to, by the rows' ids.
class DearAnswers {
 public:
  // Reads AuditJob::defer_to, if there is one.
  DearAnswers(const policy::Policy& policy, const AuditJob& job, ThreadPool& pool,
              const Progress& progress);

  // Null where there is none. A request that failed has the empty answer, which is wrong.
  const std::string* Of(std::string_view id) const;

 private:
  std::unordered_map<std::string, std::string> answers_;
};

}  // namespace neural::workflows
