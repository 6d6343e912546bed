#include "data/split.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "neural/core/random.h"

namespace neural::data {
namespace {

constexpr uint64_t kSplitStream = 0x73706C6974;  // "split"

// Among fewer rows, an order may be chance.
constexpr size_t kFewestRowsForAnOrder = 12;

constexpr double kForever = std::numeric_limits<double>::infinity();

}  // namespace

size_t ShareOfRows(double share, size_t rows) {
  return share == 0 ? 0 : std::max<size_t>(1, std::llround(share * static_cast<double>(rows)));
}

bool AreInTimeOrder(std::span<const double> times) {
  // Rows a tenth of the table apart are compared, so that disorder among neighbours does not count.
  const size_t apart = times.size() / 10 + 1;
  size_t rises = 0;
  size_t falls = 0;
  size_t ties = 0;
  for (size_t row = apart; row < times.size(); ++row) {
    rises += times[row] > times[row - apart] ? 1 : 0;
    falls += times[row] < times[row - apart] ? 1 : 0;
    ties += times[row] == times[row - apart] ? 1 : 0;
  }
  return rises + falls + ties + apart >= kFewestRowsForAnOrder &&
         std::max(rises, falls) > 20 * std::min(rises, falls);
}

bool AreInOrderedStretches(std::span<const double> times) {
  constexpr size_t kBlocks = 100;
  std::vector<double> known(times.begin(), times.end());
  std::erase_if(known, [](double time) { return std::isnan(time); });
  const size_t block = known.size() / kBlocks;
  if (block < 4) return false;
  size_t rises = 0;
  size_t falls = 0;
  for (size_t row = 1; row < known.size(); ++row) {
    rises += known[row] > known[row - 1] ? 1 : 0;
    falls += known[row] < known[row - 1] ? 1 : 0;
  }
  const bool rise_or_fall = std::max(rises, falls) > 10 * std::min(rises, falls);
  if (!rise_or_fall && 5 * (rises + falls) > known.size()) return false;  // Spares the sorting.
  std::vector<double> sorted = known;
  std::ranges::sort(sorted);
  const double middle_half = sorted[3 * sorted.size() / 4] - sorted[sorted.size() / 4];
  // Where each stretch has a single time, such as its month, nothing rises within it.
  const size_t distinct = sorted.size() - std::ranges::unique(sorted).size();
  if (distinct > 2 && 10 * distinct <= known.size() && rises + falls < 2 * distinct) return true;
  if (!rise_or_fall) return false;
  // Where stretches cover the same period, as each customer's rows do, a block spans far more than
  // its share of the time.
  std::vector<double> spans;
  spans.reserve(kBlocks);
  for (size_t i = 0; i < kBlocks; ++i)
    spans.push_back(std::abs(known[(i + 1) * block - 1] - known[i * block]));
  std::ranges::sort(spans);
  return spans[kBlocks / 2] < 8 * middle_half / kBlocks;
}

RowSplitter::RowSplitter(const Groups& groups, uint64_t seed)
    : groups_(groups), order_(groups.rows()), parts_(groups.rows()) {
  std::iota(order_.begin(), order_.end(), 0);
  Random(seed, kSplitStream).Shuffle(std::span(order_));
  std::erase_if(order_, [&groups](uint32_t row) { return groups.FirstOf(row) != row; });
}

RowSplitter::RowSplitter(const Groups& groups, std::span<const double> times, uint64_t seed)
    : groups_(groups), times_(times.size()), parts_(groups.rows()) {
  // The rows of one time may be sorted by anything, so a draw orders them.
  std::vector<std::pair<double, uint64_t>> keys;
  for (size_t row = 0; row < times.size(); ++row) {
    const size_t first = groups.FirstOf(row);
    const double time = std::isnan(times[row]) ? -kForever : times[row];
    times_[first] = first == row ? time : std::min(times_[first], time);
  }
  Random random(seed, kSplitStream);
  for (size_t row = 0; row < times.size(); ++row) {
    if (groups.FirstOf(row) == row) keys.emplace_back(-times_[row], random.Next() << 32U | row);
  }
  std::ranges::sort(keys);
  order_.reserve(keys.size());
  for (const auto& [time, drawn] : keys) order_.push_back(static_cast<uint32_t>(drawn));
}

size_t RowSplitter::TakeGroups(size_t count, Part part) {
  std::erase_if(order_, [this](uint32_t first) { return parts_[first] != Part::kTraining; });
  // Single rows may all validate, since each member of an ensemble trains on the others' rows.
  const size_t most_groups = order_.size() - (groups_.any_related() ? 1 : 0);
  size_t rows = 0;
  size_t taken = 0;
  for (size_t i = 0; i < order_.size() && rows < count && taken < most_groups; ++i) {
    if (rows + groups_.SizeOf(order_[i]) > count) continue;
    parts_[order_[i]] = part;
    rows += groups_.SizeOf(order_[i]);
    ++taken;
  }
  if (rows > 0 || count == 0 || most_groups == 0) return rows;
  const uint32_t smallest =
      std::ranges::min(order_, {}, [this](uint32_t first) { return groups_.SizeOf(first); });
  parts_[smallest] = part;
  return groups_.SizeOf(smallest);
}

size_t RowSplitter::TakeLatestTimes(size_t count) {
  size_t taken_groups = 0;
  size_t taken_rows = 0;
  for (size_t cut = 1, rows = 0; cut < order_.size() && taken_rows < count; ++cut) {
    rows += groups_.SizeOf(order_[cut - 1]);
    if (times_[order_[cut]] == times_[order_[cut - 1]]) continue;
    if (taken_rows > 0 && rows > count && rows - count > count - taken_rows) break;
    taken_groups = cut;
    taken_rows = rows;
  }
  for (size_t i = 0; i < taken_groups; ++i) parts_[order_[i]] = Part::kHoldout;
  return taken_rows;
}

// Each member gets a spell of its own. Rows dealt in turn would lie between its training rows.
void RowSplitter::TakeSpells(size_t count, size_t folds, std::span<uint8_t> fold_of) {
  for (size_t i = 0, rows = 0; i < order_.size() && rows < count; ++i) {
    if (parts_[order_[i]] == Part::kHoldout) continue;
    parts_[order_[i]] = Part::kValidation;
    fold_of[order_[i]] = rows * folds / count;
    rows += groups_.SizeOf(order_[i]);
  }
}

size_t RowSplitter::RowsOfFirst(size_t groups) const {
  size_t rows = 0;
  for (size_t i = 0; i < std::min(groups, order_.size()); ++i) rows += groups_.SizeOf(order_[i]);
  return rows;
}

size_t RowSplitter::HoldOut(size_t count) {
  return times_.empty() ? TakeGroups(count, Part::kHoldout) : TakeLatestTimes(count);
}

RowSplit RowSplitter::Finish(size_t validation, size_t folds) && {
  std::vector<uint8_t> fold_of(parts_.size());
  if (times_.empty()) {
    TakeGroups(validation, Part::kValidation);
    for (size_t row = 0, dealt = 0; row < parts_.size(); ++row) {
      if (parts_[row] == Part::kValidation) fold_of[row] = dealt++ % folds;
    }
  } else {
    TakeSpells(validation, folds, fold_of);
  }
  RowSplit split;
  for (size_t row = 0; row < parts_.size(); ++row) {
    const size_t first = groups_.FirstOf(row);
    if (parts_[first] == Part::kTraining) split.training.push_back(row);
    if (parts_[first] == Part::kHoldout) split.holdout.push_back(row);
    if (parts_[first] != Part::kValidation) continue;
    split.validation.push_back(row);
    split.folds.push_back(fold_of[first]);
  }
  return split;
}

}  // namespace neural::data
