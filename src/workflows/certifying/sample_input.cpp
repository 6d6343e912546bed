#include "workflows/certifying/sample_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>

#include "certify/gathering/row_facts.h"
#include "core/owners.h"
#include "core/row_unit.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/files/part_files.h"
#include "read/table/reply_columns.h"
#include "workflows/input_options.h"

namespace neural::workflows {
namespace {

constexpr const char* kPlainSampleRemedy =
    "The rows that get labels there are not like the others. Label a random sample of all rows, or "
    "give the log to neural label.";

bool HaveSameBytes(const std::string& one, const std::string& other) {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream first(one, std::ios::binary);
  std::ifstream second(other, std::ios::binary);
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

const TextColumn* KeptNamed(const PredictionBatch& batch, std::string_view name) {
  const auto found = std::ranges::find(batch.kept, name, &TextColumn::name);
  return found == batch.kept.end() ? nullptr : &*found;
}

// What only the names of the columns can tell.
io::InputOptions ForColumns(io::InputOptions input, std::span<const std::string> columns,
                            bool guarantees) {
  const auto has = [&](std::string_view name) { return std::ranges::count(columns, name) > 0; };
  for (std::string& group : input.keep) {
    if (std::string marked = std::string(kGroupMark) + group; has(marked)) group = marked;
  }
  // So that a row with no label reaches LogCheck, even with --skip-invalid.
  if (guarantees && has("decision") && has("confidence")) input.truth = io::Truth::kOptional;
  return input;
}

}  // namespace

bool IsKeptToCertify(std::string_view column) {
  return metrics::TellsOfTheSample(column) || column == "decision" || column == "audit";
}

io::InputOptions InputToCertify(const ThresholdJob& job, MissingLabelCheck& missing) {
  io::InputOptions input = InputFor(job.evaluation, job.input);
  if (job.certify.by) input.by = {*job.certify.by};
  input.keep.clear();
  if (job.certify.group) input.keep = {*job.certify.group};
  input.keep_if = IsKeptToCertify;
  input.keeps_key_columns = job.target.defers() && !input.id;
  if (job.target.defers() && !input.labels_file) input.truth = io::Truth::kOptional;
  if (job.target.asks_for_guarantee() && !job.target.independent) missing.Watch(input);
  input.revise = [input, target = job.target](std::span<const std::string> columns) {
    io::InputOptions revised = ForColumns(input, columns, target.asks_for_guarantee());
    // Of two models, --answer is about the one that has replies.
    if (target.defers() && !io::HoldsReplies(columns)) revised.answer.reset();
    return revised;
  };
  return input;
}

void RefuseFilesGivenTwice(const std::vector<std::string>& paths) {
  std::map<uintmax_t, std::vector<std::string>> by_size;
  for (const std::string& path : paths) {
    for (const io::PartFile& part : io::ListPartFiles(path)) {
      std::error_code no_file;
      const uintmax_t size = std::filesystem::file_size(part.path, no_file);
      if (no_file) continue;
      for (const std::string& earlier : by_size[size]) {
        const bool is_same = std::filesystem::equivalent(earlier, part.path, no_file);
        // The parts of one table may well be alike, as empty ones are.
        if (!is_same && (part.is_in_folder || !HaveSameBytes(earlier, part.path))) continue;
        throw Error(is_same ? fmt::format("{} is given twice.", Printable(part.path))
                            : fmt::format("{} is a copy of {}, so their rows are given twice.",
                                          Printable(part.path), Printable(earlier)),
                    "Give each file once: the same rows again are no more evidence.");
      }
      by_size[size].push_back(part.path);
    }
  }
}

void RefuseLogWithSkippedRows(const PredictionBatch& rows) {
  if (rows.skipped_rows == 0 || KeptNamed(rows, "decision") == nullptr) return;
  throw Error(fmt::format("{} is a log of decisions, and {} of its rows were skipped. So it is no "
                          "plain sample.",
                          rows.source, WithCommas(rows.skipped_rows)),
              kPlainSampleRemedy);
}

void LogCheck::Add(const PredictionBatch& batch) {
  const TextColumn* decisions = KeptNamed(batch, "decision");
  if (!guarantees_ || decisions == nullptr) return;
  if (const auto bare = std::ranges::find(batch.labels, -1); bare != batch.labels.end()) {
    const auto row = bare - batch.labels.begin();
    throw Error(
        fmt::format("{} is a log of decisions, and not all of its rows have a label: {} {} "
                    "has none. So it is no plain sample.",
                    batch.source, RowUnit(batch), batch.lines.empty() ? row + 1 : batch.lines[row]),
        kPlainSampleRemedy);
  }
  const TextColumn* marks = KeptNamed(batch, "audit");
  for (size_t row = 0; marks != nullptr && row < batch.rows(); ++row) {
    const std::string_view decision = (*decisions)[row];
    if (decision != "accept" && decision != "reject") continue;
    const std::string_view mark = (*marks)[row];
    ++(WholeTextAsNumber(mark) == 1.0 || Lowercase(mark) == "true" ? marked_ : unmarked_);
  }
}

void LogCheck::Finish() const {
  if (marked_ == 0 || unmarked_ > 0 || independent_) return;
  throw Error(
      "This log of decisions has only the rows that were marked for checking or sent to review. So "
      "it is no plain sample.",
      std::string(kPlainSampleRemedy) + " If every row was marked, say --independent.",
      "independent");
}

}  // namespace neural::workflows
