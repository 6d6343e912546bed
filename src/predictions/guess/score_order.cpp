#include "predictions/guess/score_order.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "core/text.h"
#include "predictions/labels/class_table.h"
#include "read/table/undecided.h"

namespace neural::io {
namespace {

using Order = std::vector<std::string>;

constexpr const char* kListTheClasses =
    "List the classes in the order of the scores, as in --classes cat,dog.";

Order NumbersFrom(size_t first, size_t count) {
  Order order;
  for (size_t i = 0; i < count; ++i) order.push_back(std::to_string(first + i));
  return order;
}

// For each label, its column under this order, or -1.
std::vector<int32_t> ColumnsOfLabels(std::span<const std::string> order,
                                     const OrderEvidence& evidence) {
  const ClassTable classes(order);
  std::vector<int32_t> columns;
  columns.reserve(evidence.labels.size());
  for (const std::string& label : evidence.labels) columns.push_back(classes.FindLoosely(label));
  return columns;
}

size_t LabelsWithoutColumn(std::span<const std::string> order, const OrderEvidence& evidence) {
  return std::ranges::count(ColumnsOfLabels(order, evidence), -1);
}

// Whether `wins` rows are too many more than `losses` for chance, in a file of `rows`.
bool IsClearLead(int64_t wins, int64_t losses, int64_t rows) {
  const bool decides_small_file = wins >= 3 && wins > 3 * losses && 2 * wins >= rows;
  return decides_small_file || static_cast<double>(wins - losses) > 3 * std::sqrt(wins + losses);
}

// The other ways in which programs order such classes.
std::vector<Order> RivalOrders(std::span<const std::string> order, const OrderEvidence& evidence) {
  std::vector<Order> rivals = {Order(order.begin(), order.end())};
  for (const size_t first : {0, 1}) {
    // One label may lie outside, such as -1 for rows that nobody labelled.
    Order numbers = NumbersFrom(first, evidence.scores);
    const size_t outside = LabelsWithoutColumn(numbers, evidence);
    if (outside <= (first == 0 ? 1 : 0) && outside < evidence.labels.size())
      rivals.push_back(std::move(numbers));
  }
  // scikit-learn sorts labels that are strings by their letters: 0, 1, 10, 2.
  for (size_t i = 0, count = rivals.size(); i < count && !evidence.labels_are_numbers; ++i) {
    rivals.push_back(rivals[i]);
    std::ranges::sort(rivals.back());
  }
  // Or the labels count folders that were sorted so, and the scores go by the folders' names.
  Order by_letters = NumbersFrom(0, evidence.scores);
  if (std::ranges::equal(order, by_letters)) {
    std::ranges::sort(by_letters);
    Order& counted = rivals.emplace_back(evidence.scores);
    for (size_t i = 0; i < by_letters.size(); ++i)
      counted[LabelAsIndex(by_letters[i], evidence.scores)] = std::to_string(i);
  }
  std::erase_if(rivals, [order](const Order& rival) { return std::ranges::equal(rival, order); });
  return rivals;
}

[[noreturn]] void FailBetterOrder(std::span<const std::string> order, const Order& better,
                                  const OrderEvidence& evidence) {
  const auto is_awkward = [](const std::string& name) {
    return Printable(name) != name || name.find_first_of(" ,;|&<>()$*?'\"") != std::string::npos;
  };
  std::string remedy =
      better.size() <= 30 && std::ranges::none_of(better, is_awkward)
          ? fmt::format("List the classes in the order of the scores: --classes {}.",
                        fmt::join(better, ","))
          : "List the classes in the order of the scores with --classes; scikit-learn has them in "
            "classes_.";
  const std::vector<int32_t> columns = ColumnsOfLabels(better, evidence);
  if (const auto stray = std::ranges::find(columns, -1); stray != columns.end()) {
    remedy += fmt::format(" Leave out the label {} with --ignore-label.",
                          Quoted(evidence.labels[stray - columns.begin()]));
  }
  throw Undecided(
      fmt::format("{}: the scores do not seem to be in the order {}, which makes {} answers right: "
                  "the order {} makes {}.",
                  evidence.source, ListOfNames(order, 5), WithCommas(RightAnswers(order, evidence)),
                  ListOfNames(better, 5), WithCommas(RightAnswers(better, evidence))),
      remedy, "classes");
}

// Gives each column the label that it wins most often, the largest counts first. Classes of `order`
// that no row has fill the other columns. Empty where the labels outnumber the columns.
Order OrderOfWinners(std::span<const std::string> order, const OrderEvidence& evidence) {
  if (evidence.labels.size() > evidence.scores) return {};
  std::vector<LabelAndWinner> winners = evidence.winners;
  std::ranges::stable_sort(winners, std::greater(), &LabelAndWinner::rows);
  Order best(evidence.scores);
  Order left = evidence.labels;
  for (const auto [label, column, rows] : winners) {
    if (std::cmp_less(column, best.size()) && best[column].empty())
      std::swap(best[column], left[label]);
  }
  std::erase(left, "");
  const ClassTable labels(evidence.labels);
  for (const std::string& name : order) {
    if (labels.FindLoosely(name) < 0) left.push_back(name);
  }
  auto next = left.begin();
  for (std::string& name : best) {
    if (name.empty() && next != left.end()) name = *next++;
  }
  return best;
}

// Whether exchanging the classes of two columns would make clearly more answers right.
bool SwapWouldGain(const Order& order, const OrderEvidence& evidence) {
  const std::vector<int32_t> columns = ColumnsOfLabels(order, evidence);
  if (std::ranges::count(columns, -1) > 0) return false;
  std::map<std::pair<int32_t, int32_t>, int64_t> confusion;
  for (const auto [label, winner, rows] : evidence.winners)
    confusion[{columns[label], winner}] += rows;
  const auto count = [&confusion](int32_t label, int32_t winner) {
    const auto found = confusion.find({label, winner});
    return found == confusion.end() ? 0 : found->second;
  };
  int64_t gain = 0;
  for (const auto& [cell, rows] : confusion) {
    const auto [a, b] = cell;
    const int64_t right = count(a, a) + count(b, b);
    const int64_t swapped = count(a, b) + count(b, a);
    const bool beyond_chance =
        static_cast<double>(swapped - right) > 3 * std::sqrt(swapped + right);
    if (swapped > 3 * right || beyond_chance) gain += rows;
  }
  return gain > 1 && 10 * gain > RightAnswers(order, evidence);
}

// PyTorch marks the rows that it should skip with -100, and image masks do with 255.
void RefuseMarkOfIgnoredRows(const OrderEvidence& evidence) {
  const Order positions = NumbersFrom(0, evidence.scores);
  const std::vector<int32_t> columns = ColumnsOfLabels(positions, evidence);
  if (std::ranges::count(columns, -1) != 1) return;
  const std::string& stray = evidence.labels[std::ranges::find(columns, -1) - columns.begin()];
  if (stray != "-100" && (stray != "255" || evidence.open_set || evidence.scores == 255)) return;
  throw Error(
      fmt::format("{}: the label {} has no score, and looks like the mark of rows to leave out.",
                  evidence.source, stray),
      fmt::format("Leave them out with --ignore-label={}. If it is a class, list all in the order "
                  "of the scores with --classes.",
                  stray),
      "ignore-label");
}

}  // namespace

std::vector<LabelAndWinner> CountWinners(std::span<const int32_t> labels,
                                         std::span<const int32_t> winners) {
  std::map<std::pair<int32_t, int32_t>, int64_t> rows;
  for (size_t row = 0; row < winners.size(); ++row) {
    if (labels[row] >= 0 && winners[row] >= 0) ++rows[{labels[row], winners[row]}];
  }
  std::vector<LabelAndWinner> counts;
  counts.reserve(rows.size());
  for (const auto& [cell, count] : rows) counts.push_back({cell.first, cell.second, count});
  return counts;
}

int64_t RightAnswers(std::span<const std::string> order, const OrderEvidence& evidence) {
  const std::vector<int32_t> columns = ColumnsOfLabels(order, evidence);
  int64_t right = 0;
  for (const auto [label, winner, rows] : evidence.winners)
    right += columns[label] == winner ? rows : 0;
  return right;
}

void RefuseFarWorseOrder(std::span<const std::string> order, const OrderEvidence& evidence) {
  const Order best = OrderOfWinners(order, evidence);
  if (best.empty() || evidence.labels.size() < 2) return;
  std::vector<int64_t> of_label(evidence.labels.size());
  for (const auto [label, winner, rows] : evidence.winners) of_label[label] += rows;
  const auto rows = static_cast<double>(std::reduce(of_label.begin(), of_label.end()));
  const auto right = static_cast<double>(RightAnswers(best, evidence));
  // The best of all orders flatters even scores that know nothing, most of all in a small file.
  const auto chance = static_cast<double>(std::ranges::max(of_label));
  const bool is_telling = rows >= 4 * static_cast<double>(evidence.labels.size()) &&
                          right > chance + 3 * std::sqrt(rows) / 2 && 2 * right > rows;
  if (is_telling && right > 2 * static_cast<double>(RightAnswers(order, evidence)))
    FailBetterOrder(order, best, evidence);
}

bool CheckOrderOfScores(std::span<const std::string> order, const OrderEvidence& evidence) {
  const std::vector<int32_t> ours = ColumnsOfLabels(order, evidence);
  std::vector<Order> rivals = RivalOrders(order, evidence);
  std::ranges::stable_sort(rivals, std::greater(),
                           [&](const Order& rival) { return RightAnswers(rival, evidence); });
  bool beats_all = true;
  for (const Order& rival : rivals) {
    const std::vector<int32_t> theirs = ColumnsOfLabels(rival, evidence);
    int64_t all = 0;
    int64_t only_ours = 0;
    int64_t only_theirs = 0;
    for (const auto [label, winner, rows] : evidence.winners) {
      all += rows;
      if (ours[label] == theirs[label]) continue;
      only_ours += ours[label] == winner ? rows : 0;
      only_theirs += theirs[label] == winner ? rows : 0;
    }
    if (IsClearLead(only_theirs, only_ours, all)) FailBetterOrder(order, rival, evidence);
    beats_all = beats_all && IsClearLead(only_ours, only_theirs, all);
  }
  // Two scores in the other order are measured as they are, with a warning that they are reversed.
  if (evidence.scores > 2) RefuseFarWorseOrder(order, evidence);
  return beats_all;
}

Finding<std::vector<std::string>> OrderOfScores(const OrderEvidence& evidence) {
  RefuseMarkOfIgnoredRows(evidence);
  const size_t count = evidence.scores;
  const std::vector<std::string>& labels = evidence.labels;
  const bool are_digits = std::ranges::all_of(labels, [&evidence](std::string_view label) {
    // In an open set, -1 is a usual label for the rows of no known class.
    if (evidence.open_set && label.starts_with('-')) label.remove_prefix(1);
    return std::ranges::all_of(label, IsDigit);
  });
  Order order = NumbersFrom(0, count);
  bool are_positions =
      are_digits && (evidence.open_set || LabelsWithoutColumn(order, evidence) == 0);
  if (!are_positions && are_digits && LabelsWithoutColumn(NumbersFrom(1, count), evidence) == 0) {
    order = NumbersFrom(1, count);
  } else if (!are_positions && are_digits && labels.size() != count) {
    are_positions = true;  // So that the error names the first row whose label has no score.
  } else if (!are_positions) {
    order = labels;
    if (labels.size() == 1 && count == 2 && ParseBoolean(labels[0]))
      order.push_back(OppositeOf(labels[0]));
    std::ranges::sort(order, NaturalLess);
  }
  if (order.size() != count) {
    throw Undecided(
        fmt::format("{}: the {} scores in a row name no class, and the labels are {}.",
                    evidence.source, count, ListOfNames(order)),
        kListTheClasses + std::string(labels.size() > count
                                          ? " For labels with no score there is --open-set."
                                          : ""),
        "open-set");
  }
  const bool beats_rivals = CheckOrderOfScores(order, evidence);
  if (are_positions && !evidence.may_be_shuffled)
    return {order,
            beats_rivals && (evidence.open_set || LabelsWithoutColumn(order, evidence) == 0)};
  if (SwapWouldGain(order, evidence)) {
    throw Undecided(
        fmt::format("{}: the scores name no class, and do not seem to be in the order {}.",
                    evidence.source, ListOfNames(order)),
        kListTheClasses, "classes");
  }
  return {order, false};
}

}  // namespace neural::io
