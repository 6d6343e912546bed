#include "certify/gathering/row_facts.h"

#include <algorithm>
#include <utility>

#include "core/missing.h"
#include "core/owners.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

void MarkRow(std::vector<uint8_t>& marks, size_t row) {
  marks.resize(row + 1);
  marks[row] = 1;
}

}  // namespace

bool TellsOfTheSample(std::string_view column) {
  return MayHoldGroups(column) || NamesRows(column) || column.starts_with(kTimeMark) ||
         column == kSeenColumn;
}

RowFacts::RowFacts(const CertifyOptions& options, bool independent) {
  if (!independent) keys_.emplace(options.group, options.by);
}

void RowFacts::Add(const PredictionBatch& batch, std::span<const std::string_view> groups,
                   std::span<const uint8_t> dear_right) {
  if (rows_ > 0 && gated_ == batch.unusual.empty()) {
    throw Error("Only some of these rows have the column \"unusual\".",
                "Give predictions that all have it, or that all lack it.");
  }
  gated_ = !batch.unusual.empty();
  if (keys_) keys_->Add(batch, groups);
  dear_right_.insert(dear_right_.end(), dear_right.begin(), dear_right.end());
  for (const TextColumn& column : batch.kept) {
    if (column.name().starts_with(kTimeMark)) AddTimes(column);
    if (column.name() != kSeenColumn || !keys_) continue;
    for (size_t row = 0; row < column.rows(); ++row) {
      if (WholeTextAsNumber(column[row]) == 1.0) MarkRow(seen_, rows_ + row);
    }
  }
  for (size_t row = 0; row < batch.rows() && (gated_ || !batch.failures.empty()); ++row) {
    if (!batch.must_review(row)) continue;
    MarkRow(undecidable_, rows_ + row);
    const bool seen = rows_ + row < seen_.size() && seen_[rows_ + row] != 0;
    if (!seen) ++(batch.has_failed(row) ? failed_rows_ : unusual_rows_);
  }
  rows_ += batch.rows();
}

// Times in ISO 8601 sort as their text does.
void RowFacts::AddTimes(const TextColumn& column) {
  const std::string name = column.name().substr(kTimeMark.size());
  if (period_ && period_->column != name) return;
  for (size_t row = 0; row < column.rows(); ++row) {
    const std::string_view time = Trimmed(column[row]);
    if (IsMissing(time)) continue;
    if (!period_) period_ = {name, std::string(time), std::string(time)};
    if (time < period_->first) period_->first = time;
    if (time > period_->last) period_->last = time;
  }
}

void RowFacts::Describe(Evidence& evidence) {
  for (std::vector<uint8_t>* marks : {&undecidable_, &seen_}) {
    if (!marks->empty()) marks->resize(rows_);
  }
  SampleFigures& figures = evidence.figures;
  figures.seen_rows = std::ranges::count(seen_, 1);
  figures.skipped_rows += figures.seen_rows;
  figures.rows = figures.rows_used = static_cast<int64_t>(rows_) - figures.seen_rows;
  figures.unusual_rows = unusual_rows_;
  figures.failed_rows = failed_rows_;
  if (keys_) {
    FoundKeys found = std::move(*keys_).Finish(seen_);
    figures.keys = std::move(found.keys);
    groups_ = std::move(found.groups);
  }
  evidence.policy.gated = gated_;
  evidence.policy.promise.period = period_;
}

HeldRows RowFacts::Join(HeldRows rows) const {
  rows.undecidable = undecidable_;
  rows.dear_right = dear_right_;
  rows.groups = groups_;
  if (seen_.empty()) return rows;
  return rows.Where([this](size_t row) { return seen_[row] == 0; });
}

}  // namespace neural::metrics
