#include "workflows/deciding/decision_csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/csv_cell.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "policy/matched_batch.h"
#include "workflows/probability_csv.h"

namespace neural::workflows {

DecisionCsv::DecisionCsv(const policy::Policy& policy, Format format,
                         std::function<void(std::string_view)> write)
    : policy_(policy), format_(std::move(format)), write_(std::move(write)) {
  policy::CheckShortlist(policy, format_.review.shortlist);
  if (policy.split == policy::Split::kTag) counts_.tags = std::ssize(policy.rules);
  if (format_.review.audit) {
    sample_.emplace(policy, *format_.review.audit, format_.review.seed);
    counts_.marked = 0;
  }
}

void DecisionCsv::Write(const Rows& rows, ThreadPool& pool) {
  if (!has_header_) {
    std::vector<std::string> leading;
    if (rows.ids != nullptr) leading.push_back(rows.ids->name());
    for (const TextColumn& column : rows.kept) leading.push_back(column.name());
    WriteHeader(leading);
  }
  const policy::Decisions& decisions = rows.decisions;
  const size_t count = decisions.actions.size() / std::max<int64_t>(1, counts_.tags);
  class_cells_ = ClassCells(decisions.classes);
  parts_.resize(pool.threads());
  pool.ParallelFor(parts_.size(), [&](size_t part) {
    // On this thread's stack, since neighbouring strings would share a cache line.
    std::string text = std::move(parts_[part]);
    text.clear();
    const size_t end = count * (part + 1) / parts_.size();
    for (size_t row = count * part / parts_.size(); row < end; ++row) AppendLine(rows, row, text);
    parts_[part] = std::move(text);
  });
  for (const std::string& part : parts_) write_(part);
  for (size_t row = 0; sample_ && row < count; ++row) {
    if (IsMarked(rows, row)) ++*counts_.marked;
  }
  counts_.rows += static_cast<int64_t>(count);
  counts_.accepted += std::ranges::count(decisions.actions, policy::Action::kAccept);
  counts_.rejected += std::ranges::count(decisions.actions, policy::Action::kReject);
  counts_.without_rule += std::ranges::count(decisions.rules, -1);
}

void DecisionCsv::Finish(const std::optional<std::string>& id, std::span<const std::string> keep) {
  if (has_header_) return;
  std::vector<std::string> leading(keep.begin(), keep.end());
  if (id) leading.insert(leading.begin(), *id);
  WriteHeader(leading);
}

void DecisionCsv::WriteHeader(std::span<const std::string> leading) {
  std::string ours = ",prediction,confidence" + format_.own_headings;
  if (format_.with_decision) ours += ",decision";
  for (size_t place = 2; place <= format_.review.shortlist; ++place) {
    ours += fmt::format(",prediction_{0},confidence_{0}", place);
  }
  if (sample_) ours += ",audit";
  if (counts_.tags > 0) {
    ours.clear();
    for (const policy::Rule& rule : policy_.rules) ours += ',' + CsvCell("decision_" + rule.name);
  }
  // An audit of these rows will need their slices.
  adds_slice_ = sample_ && policy_.split == policy::Split::kColumn &&
                std::ranges::none_of(leading, [this](const std::string& name) {
                  return Lowercase(name) == Lowercase(policy_.by);
                });
  if (adds_slice_) ours += ',' + CsvCell(policy_.by);
  std::string theirs;
  for (const std::string& name : leading) {
    const std::string cell = ',' + CsvCell(name);
    if ((theirs + ours + ',').find(cell + ',') != std::string::npos) {
      throw Error(fmt::format("The output would have two columns named {}.", Quoted(name)),
                  "Leave it out of --keep, or rename it in the input.");
    }
    theirs += cell;
  }
  write_((theirs + ours).substr(1) + '\n');
  has_header_ = true;
}

bool DecisionCsv::IsMarked(const Rows& rows, size_t row) const {
  return sample_->Picks(rows.decisions.actions[row], rows.ids, rows.first + row,
                        counts_.rows - rows.first);
}

void DecisionCsv::AppendLine(const Rows& rows, size_t row, std::string& text) const {
  const policy::Decisions& decisions = rows.decisions;
  const auto append_candidate = [&](int32_t prediction, double confidence) {
    if (prediction >= 0) text += class_cells_[prediction];
    AppendProbabilities({&confidence, 1}, text);
  };
  const auto append_copied = [&](const TextColumn& column) {
    AppendCsvCell(column[rows.first + row], text);
    text += ',';
  };
  if (rows.ids != nullptr) append_copied(*rows.ids);
  std::ranges::for_each(rows.kept, append_copied);
  if (const auto tags = static_cast<size_t>(counts_.tags); tags > 0) {
    for (size_t i = row * tags; i < (row + 1) * tags; ++i)
      (text += Name(decisions.actions[i])) += ',';
    text.back() = '\n';
    return;
  }
  append_candidate(decisions.predictions[row], decisions.confidences[row]);
  if (rows.append_own) rows.append_own(row, text);
  if (format_.with_decision) (text += ',') += Name(decisions.actions[row]);
  const size_t others = format_.review.shortlist - 1;
  for (const policy::Candidate& other :
       std::span(decisions.runners_up).subspan(row * others, others)) {
    text += ',';
    append_candidate(other.prediction, other.confidence);
  }
  if (sample_) text += IsMarked(rows, row) ? ",1" : ",0";
  if (adds_slice_) (text += ',') += CsvCell(rows.slice_of(row));
  text += '\n';
}

}  // namespace neural::workflows
