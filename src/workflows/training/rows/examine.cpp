#include "workflows/training/rows/examine.h"

#include <algorithm>
#include <set>
#include <vector>

#include "core/owners.h"
#include "data/row_ids.h"
#include "read/times/written_time.h"
#include "workflows/training/rows/input_columns.h"
#include "workflows/training/rows/named_columns.h"

namespace neural::workflows {
namespace {

constexpr size_t kFirstCellsLookedAt = 50;

bool BeginsWithDates(const io::Column& cells) {
  const std::vector<std::string>& words = cells.words();
  return std::any_of(words.begin(), words.begin() + std::min<ptrdiff_t>(std::ssize(words), 3),
                     [](const std::string& word) {
                       const std::optional<io::WrittenTime> time = io::ScanTime(word);
                       return time && time->kind == data::Times::kDates;
                     });
}

bool BeginsLikeAnId(const io::Column& cells) {
  if (!data::IsNamedLikeAnId(cells.name)) return false;
  std::set<std::string> seen;
  for (size_t row = 0; row < std::min(cells.rows(), kFirstCellsLookedAt); ++row) {
    if (!seen.insert(cells.Text(row)).second) return false;
  }
  return true;
}

// One that --ignore has kept out of the inputs.
std::optional<std::string> FindIgnoredId(const data::RawTable& table, const RowFacts& facts,
                                         ThreadPool& pool) {
  for (const TextColumn& cells : table.rows.carried) {
    const std::string& name = cells.name();
    if (data::IsNamedLikeAnId(name) && !FindInput(table, name) &&
        std::ranges::count(facts.relations.columns, name, &GroupColumn::name) == 0 &&
        !GroupsOfCells(cells, pool).any_related()) {
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace

io::ColumnsToCarry ColumnsWorthCarrying(const TrainingFiles& files,
                                        const TrainingOptions& options) {
  io::ColumnsToCarry carry;
  if (files.reading.id) carry.named.push_back({*files.reading.id, ""});
  if (options.group) carry.named.push_back({*options.group, "--group"});
  if (options.time) carry.named.push_back({*options.time, "--time"});
  for (const std::string& name : files.keep) carry.named.push_back({name, "--keep"});
  carry.also = [looks = !options.independent](const io::Column& cells) {
    return BeginsLikeAnId(cells) || (looks && (NamesAnOwner(cells.name) || BeginsWithDates(cells)));
  };
  return carry;
}

RowFacts ExamineColumns(data::RawTable& table, const TrainingFiles& files,
                        const TrainingOptions& options, ThreadPool& pool,
                        const Progress& progress) {
  for (const std::string& name : files.keep) CarryNamed(table, name, "--keep");
  RowFacts facts;
  facts.relations.columns = FindGroupColumns(table, options, pool);
  facts.relations.times = FindRowTimes(table, options, files.date_order);
  facts.id = LeaveOutIdsAndGroups(table, facts.relations.columns, options, progress);
  if (!facts.id) facts.id = FindIgnoredId(table, facts, pool);
  if (table.rules.refuses_hindsight) RefuseHindsight(table, options, progress);
  WarnOfGiveaways(table, options, progress);
  return facts;
}

}  // namespace neural::workflows
