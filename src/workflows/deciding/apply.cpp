#include "neural/workflows/apply.h"

#include <fmt/format.h>

#include "core/text.h"
#include "neural/metrics/outcomes.h"
#include "neural/policy/decide.h"
#include "report/json/json.h"
#include "report/words/number_text.h"
#include "workflows/deciding/decision_csv.h"
#include "workflows/deciding/policy_input.h"

namespace neural::workflows {

DecisionCounts Apply(const policy::Policy& policy, const ApplyJob& job,
                     const std::function<void(std::string_view)>& write, ThreadPool& pool,
                     const Progress& progress) {
  const policy::Decider decider(policy);
  DecisionCsv csv(policy, {job.review}, write);
  io::InputOptions input = job.input;
  input.truth = io::Truth::kUnused;
  int64_t skipped_rows = 0;
  ReadForPolicy(
      policy, FileReader(job.paths, pool, progress), input, [&](const PredictionBatch& batch) {
        skipped_rows += batch.skipped_rows;
        if (batch.rows() == 0) return;
        const auto slice_of = [&batch](size_t row) -> std::string_view {
          return batch.schema->slice_names[batch.slices[row]];
        };
        csv.Write(
            {decider.Decide(batch, pool, job.review.shortlist), batch.ids, batch.kept, slice_of},
            pool);
      });
  csv.Finish(input.id, input.keep);
  DecisionCounts counts = csv.counts();
  counts.skipped_rows = skipped_rows;
  return counts;
}

std::string ToText(const DecisionCounts& counts) {
  const auto part = [&counts](int64_t rows) {
    return fmt::format("{} ({})", WithCommas(rows),
                       report::Percent(metrics::Ratio(rows, counts.decisions())));
  };
  std::string text =
      fmt::format("Of {} {}, {} are accepted", WithCommas(counts.decisions()),
                  counts.tags > 0 ? "pairs of a row and a tag" : "rows", part(counts.accepted));
  if (counts.rejected > 0) text += fmt::format(", {} are rejected", part(counts.rejected));
  text += fmt::format(" and {} go to review.", part(counts.reviewed()));
  if (counts.without_rule > 0) {
    text += fmt::format("\n{} of those are of a slice or class that the policy has never seen.",
                        WithCommas(counts.without_rule));
  }
  if (counts.marked) text += fmt::format("\nMarked for checking: {}.", WithCommas(*counts.marked));
  if (counts.skipped_rows > 0) {
    text += fmt::format("\nLeft out as invalid, with no decision: {}.",
                        WithCommas(counts.skipped_rows));
  }
  return text;
}

std::string ToJson(const DecisionCounts& counts) {
  return report::Dump({{"format_version", report::kJsonFormatVersion},
                       {"rows", counts.rows},
                       {"accepted", counts.accepted},
                       {"rejected", counts.rejected},
                       {"reviewed", counts.reviewed()},
                       {"coverage", metrics::Ratio(counts.accepted, counts.decisions())},
                       {"unseen", counts.without_rule},
                       {"marked", report::JsonOfOptional(counts.marked)},
                       {"skipped_rows", counts.skipped_rows}});
}

}  // namespace neural::workflows
