#include "workflows/output/decisions_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/os/input_file.h"
#include "core/text.h"
#include "read/csv/csv_sample.h"

namespace neural::workflows {
namespace {

// A file is judged by its first records. They lie within the usual bytes unless they are long.
constexpr size_t kComparedRecords = 200;
constexpr size_t kUsualComparedBytes = size_t{128} << 10U;
constexpr size_t kMostComparedBytes = size_t{4} << 20U;

io::CsvSample FirstRecords(std::string_view csv) {
  return io::SampleRecords(csv.substr(0, csv.rfind('\n') + 1), ',');
}

bool HoldsComparedRecords(std::string_view csv) {
  return FirstRecords(csv).size() >= kComparedRecords;
}

std::string ReadComparedStart(const std::string& path) {
  std::string start = ReadFileStart(path, kUsualComparedBytes);
  return HoldsComparedRecords(start) ? start : ReadFileStart(path, kMostComparedBytes);
}

bool IsDecisionHeading(std::string_view name) {
  return name == "decision" || name.starts_with("decision_");
}

// Whether apply or predict makes such a column, rather than copy it.
bool IsOwnHeading(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"prediction", "confidence", "accepted", "audit", "decided_at", "unusual"});
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return IsDecisionHeading(name) || std::ranges::count(kNames, name) > 0 ||
         name.starts_with("p_") || stem == "prediction_" || stem == "confidence_";
}

// As `>>` or cat leave it, when they join the output of several runs.
bool RepeatsHeader(const std::string& path, std::string_view header) {
  const std::string sought = "\n" + std::string(header);
  const std::string_view pattern = sought;
  // A plain search would stop at the start of every line.
  const std::boyer_moore_horspool_searcher searcher(pattern.begin(), pattern.end());
  const InputFile file(path);
  std::string block(std::max(kUsualComparedBytes, 2 * sought.size()), '\0');
  for (uint64_t at = 0; at < file.size().value_or(0); at += block.size() - sought.size()) {
    const std::string_view text(block.data(), file.ReadAt(at, block));
    if (searcher(text.begin(), text.end()).first != text.end()) return true;
  }
  return false;
}

std::string ObjectionToDecisions(const std::string& path) {
  const std::string start = ReadComparedStart(path);
  const io::CsvSample records = FirstRecords(start);
  if (records.empty()) return "does not hold decisions of neural";
  const std::vector<std::string>& names = records.front().cells;
  const bool has_answers =
      std::ranges::count(names, "prediction") > 0 && std::ranges::count(names, "confidence") > 0 &&
      (std::ranges::count(names, "decision") > 0 || std::ranges::count(names, "accepted") > 0);
  const auto is_word = [](std::string_view cell) {
    return cell == "accept" || cell == "reject" || cell == "review" || cell == "defer";
  };
  bool has_decisions = false;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool fits = std::ranges::all_of(std::span(records).subspan(1), [&](const auto& row) {
      return i < row.cells.size() && is_word(row.cells[i]);
    });
    if (names[i] == "decision" && has_answers && !fits) return "holds decisions that were edited";
    has_decisions = has_decisions || (names[i].starts_with("decision_") && fits);
  }
  if (!has_answers && !has_decisions) return "does not hold decisions of neural";
  if (std::ranges::any_of(records, [&](auto& row) { return row.cells.size() != names.size(); })) {
    return "holds decisions to which cells were added";
  }
  const std::string_view header = std::string_view(start).substr(0, records.front().end);
  return RepeatsHeader(path, header) ? "holds the decisions of several runs" : "";
}

bool IsFilledIn(const io::CsvSample& records, size_t column) {
  return std::ranges::any_of(std::span(records).subspan(1), [column](const auto& row) {
    return column < row.cells.size() && !row.cells[column].empty();
  });
}

// A copied column of the earlier file is ours only if this run copies it too, to the same side of
// the decisions, and does not leave it empty.
std::string ObjectionToColumns(const io::CsvSample& earlier, const io::CsvSample& now) {
  if (earlier.empty() || now.empty()) return "";
  const auto leads = [](const std::vector<std::string>& names, size_t column) {
    return std::ranges::none_of(std::span(names).first(column), IsDecisionHeading);
  };
  const std::vector<std::string>& names = earlier.front().cells;
  const std::vector<std::string>& new_names = now.front().cells;
  for (size_t i = 0; i < names.size(); ++i) {
    if (IsOwnHeading(names[i]) || !IsFilledIn(earlier, i)) continue;
    const size_t same = std::ranges::find(new_names, names[i]) - new_names.begin();
    if (same == new_names.size() || leads(names, i) != leads(new_names, same)) {
      return fmt::format("has a column {} that this run would lose", Quoted(names[i]));
    }
    if (now.size() > 1 && !IsFilledIn(now, same)) {
      return fmt::format("has its column {} filled in, which this run leaves empty",
                         Quoted(names[i]));
    }
  }
  return "";
}

}  // namespace

DecisionsFile::DecisionsFile(std::string path, OutputGuard guard)
    : path_(std::move(path)), guard_(std::move(guard)) {
  guard_.Check(path_, {"CSV", ".csv", ObjectionToDecisions});
  if (HoldsContent(path_)) start_.emplace();
  file_.emplace(path_);
}

void DecisionsFile::Write(std::string_view csv) {
  file_->Write(csv);
  if (!start_) return;
  const bool was_short = start_->size() < kUsualComparedBytes;
  *start_ += csv.substr(0, kMostComparedBytes - start_->size());
  if (start_->size() == kMostComparedBytes ||
      (was_short && start_->size() >= kUsualComparedBytes && HoldsComparedRecords(*start_))) {
    CompareWithEarlier();
  }
}

void DecisionsFile::Commit() {
  if (start_) CompareWithEarlier();
  file_->Commit();
}

void DecisionsFile::CompareWithEarlier() {
  const io::CsvSample now = FirstRecords(*std::exchange(start_, std::nullopt));
  guard_.Object(path_, ObjectionToColumns(FirstRecords(ReadComparedStart(path_)), now));
}

}  // namespace neural::workflows
