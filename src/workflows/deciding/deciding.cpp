#include "workflows/deciding/deciding.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/iso_time.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "policy/matched_batch.h"
#include "read/table/column_names.h"
#include "workflows/deciding/log_format.h"
#include "workflows/deciding/policy_input.h"

namespace neural::workflows {
namespace {

// Bounds the memory of rows that wait. A group that is cut in two may have a row marked in each
// part, of which the audit counts the right one.
constexpr size_t kMostWaitingRows = size_t{1} << 20U;
constexpr size_t kMostWaitingScores = size_t{1} << 23U;

}  // namespace

Deciding::Deciding(policy::Policy policy, ReviewOptions review, DecidedConsumer consume)
    : decider_(std::move(policy)),
      review_(std::move(review)),
      consume_(std::move(consume)),
      decided_at_(IsoTimeNow()),
      coverage_(decider_.policy()) {
  const policy::Policy& own = decider_.policy();
  policy::CheckShortlist(own, review_.shortlist);
  if (own.split == policy::Split::kTag) counts_.tags = std::ssize(own.rules);
  review_.group = policy::GroupColumnOf(own, review_.group);
  if (review_.audit) {
    sample_.emplace(own, *review_.audit, review_.seed);
    counts_.marked = 0;
  } else {
    review_.group.reset();
  }
}

void Deciding::Add(const PredictionBatch& batch, ThreadPool& pool) {
  if (batch.rows() == 0) return;
  if (!group()) return Decide(batch, pool);
  if (KeptColumn(batch, *group()) == nullptr) {
    throw Error(fmt::format("The policy counts the rows of one {0} as one, so only one of them may "
                            "be checked, and these rows have no column {0}.",
                            Quoted(*group())),
                "Add that column, or name it with --group.", "group");
  }
  waiting_.Append(batch);
  if (waiting_.labels.size() >= kMostWaitingRows || waiting_.scores.size() >= kMostWaitingScores) {
    Decide(std::exchange(waiting_, {}).Batch(), pool);
  }
}

void Deciding::Decide(const PredictionBatch& batch, ThreadPool& pool) {
  DecidedBatch decided{policy(), review_,    batch, decider_.Decide(batch, pool, review_.shortlist),
                       {},       decided_at_};
  if (sample_) {
    decided.marks = sample_->Mark(decided.decisions.actions, batch.ids,
                                  group() ? KeptColumn(batch, *group()) : nullptr);
  }
  Count(decided);
  consume_(decided);
}

void Deciding::Count(const DecidedBatch& decided) {
  const PredictionBatch& batch = decided.rows;
  const policy::Decisions& decisions = decided.decisions;
  counts_.rows += static_cast<int64_t>(batch.rows());
  counts_.accepted += std::ranges::count(decisions.actions, policy::Action::kAccept);
  counts_.rejected += std::ranges::count(decisions.actions, policy::Action::kReject);
  counts_.deferred += std::ranges::count(decisions.actions, policy::Action::kDefer);
  if (sample_) *counts_.marked += std::ranges::count(decided.marks.marked, 1);
  int64_t unusual = 0;
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (batch.has_failed(row)) {
      ++counts_.skipped_rows;
      continue;
    }
    unusual += batch.must_review(row) ? 1 : 0;
    if (counts_.tags == 0 && decisions.rules[row] < 0) ++counts_.without_rule;
  }
  if (policy().gated) {
    counts_.unusual += unusual;
  } else if (!batch.unusual.empty()) {
    counts_.unusual_without_gate = counts_.unusual_without_gate.value_or(0) + unusual;
  }
  if (review_.coverage_check) coverage_.Add(batch, decisions);
}

DecisionCounts Deciding::Finish(const std::optional<std::string>& id,
                                std::span<const std::string> kept, ThreadPool& pool) {
  if (!waiting_.labels.empty()) Decide(waiting_.Batch(), pool);
  if (counts_.rows == 0) {
    Predictions none{.schema = policy().scores};
    if (id) none.ids.emplace(*id);
    for (const std::string& name : kept) none.kept.emplace_back(name);
    if (group() && KeptColumn(none.Batch(), *group()) == nullptr) none.kept.emplace_back(*group());
    consume_({policy(), review_, none.Batch(), {policy().scores.classes}, {}, decided_at_});
  }
  counts_.coverage_change = coverage_.Change();
  return counts_;
}

DecisionCounts DecideRows(const policy::Policy& policy, const RowReader& read, const ApplyJob& job,
                          const DecidedConsumer& consume, ThreadPool& pool) {
  Deciding deciding(policy, job.review, consume);
  io::InputOptions input = job.input;
  input.truth = io::Truth::kUnused;
  input.keeps_invalid = input.skip_invalid;
  if (const auto& group = deciding.group();
      group && (!input.id || io::NameKey(*input.id) != io::NameKey(*group))) {
    input.keep_if = [key = io::NameKey(*group)](std::string_view name) {
      return io::NameKey(name) == key;
    };
  }
  ReadForPolicy(policy, read, input,
                [&](const PredictionBatch& batch) { deciding.Add(batch, pool); });
  return deciding.Finish(input.id, input.keep, pool);
}

}  // namespace neural::workflows
