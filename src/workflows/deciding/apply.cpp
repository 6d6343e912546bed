#include "neural/workflows/apply.h"

#include "workflows/deciding/decision_csv.h"

namespace neural::workflows {

DecisionCounts Apply(const policy::Policy& policy, const ApplyJob& job,
                     const std::function<void(std::string_view)>& write, ThreadPool& pool,
                     const Progress& progress) {
  DecisionCsv csv(write);
  const auto write_rows = [&](const DecidedBatch& decided) {
    csv.Write(TableOf(decided, decided.rows.kept), pool);
  };
  return DecideRows(policy, FileReader(job.paths, pool, progress), job, write_rows, pool);
}

}  // namespace neural::workflows
