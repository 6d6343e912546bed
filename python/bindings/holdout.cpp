// Training's rules for related rows, for the rows of someone else's estimator.
#include <algorithm>
#include <functional>

#include "core/group_name.h"
#include "core/hash.h"
#include "core/owners.h"
#include "data/split.h"
#include "model/input/training/free_text.h"
#include "support.h"
#include "workflows/training/rows/relations.h"
#include "workflows/training/rows/row_times.h"

namespace neural::python {
namespace {

using Codes = Column<int32_t>;  // Equal for equal cells, and negative for a missing one.
using NamedCodes = std::tuple<std::string, bool, Codes>;
using InputColumn = std::tuple<std::string, bool, Words>;

data::Groups GroupsOfCodes(const Codes& codes) {
  std::vector<uint64_t> keys;
  keys.reserve(codes.size());
  for (const int32_t code : SpanOf(codes)) {
    keys.push_back(code < 0 ? data::Groups::kNoKey : HashPair(code, 1));
  }
  return data::Groups::OfEqualKeys(keys);
}

// The named column, and the owners from the most values to the fewest.
std::vector<workflows::GroupColumn> GroupColumnsAmong(const std::vector<NamedCodes>& candidates) {
  std::vector<workflows::GroupColumn> columns;
  for (const auto& [name, is_named, codes] : candidates) {
    data::Groups groups = GroupsOfCodes(codes);
    const size_t blank =
        std::ranges::count_if(SpanOf(codes), [](int32_t code) { return code < 0; });
    if (is_named || HoldsOwners(groups.rows() - blank, groups.count() - blank)) {
      columns.push_back({name, std::move(groups), is_named});
    }
  }
  std::ranges::stable_sort(columns, std::greater(), [](const workflows::GroupColumn& column) {
    return std::pair(column.is_named, column.groups.count());
  });
  return columns;
}

data::RawTable TableOfInputs(const FloatRows& values, std::vector<InputColumn> columns,
                             const Codes& labels) {
  data::RawTable table;
  table.rows.borrowed = ViewOfRows(values);
  table.rows.labels.assign(SpanOf(labels).begin(), SpanOf(labels).end());
  for (auto& [name, holds_dates, texts] : columns) {
    table.columns.push_back({.name = std::move(name),
                             .is_text = !texts.empty(),
                             .texts = std::move(texts),
                             .times = holds_dates ? data::Times::kDates : data::Times::kNone});
  }
  for (size_t i = 0; i < table.columns.size(); ++i) {
    table.columns[i].is_free_text = table.columns[i].is_text && io::LooksLikeFreeText(table, i);
  }
  return table;
}

auto HoldOutRelatedRows(const std::optional<FloatRows>& values, std::vector<InputColumn> columns,
                        const Codes& labels, const Codes& equal,
                        const std::vector<NamedCodes>& candidates,
                        const std::optional<Column<double>>& times, size_t count, uint64_t seed) {
  const size_t rows = equal.size();
  workflows::Relations relations{GroupColumnsAmong(candidates), GroupsOfCodes(equal)};
  if (values) {
    ThreadPool pool = PoolFor(values->size());
    const data::RawTable table = TableOfInputs(*values, std::move(columns), labels);
    relations.duplicates =
        relations.duplicates.JoinedWith(workflows::FindDuplicates(table, table.rows, pool));
  }
  if (times) relations.times = {.decide_split = true};
  const data::Groups together = workflows::GroupsToKeepTogether(relations, {});

  std::vector<uint8_t> held;
  if (times || together.any_related()) {
    data::RowSplitter splitter = times ? data::RowSplitter(together, SpanOf(*times), seed)
                                       : data::RowSplitter(together, seed);
    splitter.HoldOut(count);
    for (size_t row = 0; row < rows; ++row) held.push_back(splitter.IsHeldOut(row) ? 1 : 0);
  }
  std::vector<int32_t> firsts;
  for (size_t row = 0; row < rows && relations.duplicates.any_related(); ++row) {
    firsts.push_back(static_cast<int32_t>(relations.duplicates.FirstOf(row)));
  }
  Words names;
  for (const workflows::GroupColumn& column : relations.columns) names.push_back(column.name);
  return std::tuple(ToArray(std::move(held)), ToArray(std::move(firsts)), names);
}

}  // namespace

void BindHoldout(nb::module_& module) {
  module.def("names_an_owner", [](const std::string& name) { return NamesAnOwner(name); });
  module.def("may_hold_owners", [](const std::string& name, const Words& cells) {
    return MayHoldOwners(name, cells.size(),
                         [&cells](size_t row) -> std::string_view { return cells[row]; });
  });
  module.def("group_name", [](const std::string& cell) {
    std::string scratch;
    return std::string(GroupName(cell, scratch));
  });
  module.def("seconds_of_dates", [](const Words& words) {
    TextColumn cells;
    for (const std::string& word : words) cells.Add(word);
    auto dates = workflows::DatesOfCells(cells, {}, /*is_named=*/false);
    return ToArray(dates ? std::move(dates->times) : std::vector<double>());
  });
  module.def("numbers_may_be_times", [](const std::string& name, double first, double last) {
    return workflows::NumbersMayBeTimes(name, first, last);
  });
  module.def("are_in_time_order", [](const Column<double>& times) {
    return data::AreInTimeOrder(SpanOf(times)) || data::AreInOrderedStretches(SpanOf(times));
  });
  module.def("hold_out_related_rows", HoldOutRelatedRows, nb::arg("values").none(),
             nb::arg("columns"), nb::arg("labels"), nb::arg("equal"), nb::arg("candidates"),
             nb::arg("times").none(), nb::arg("count"), nb::arg("seed"));
  module.attr("GROUP_MARK") = std::string(kGroupMark);
  module.attr("TIME_MARK") = std::string(kTimeMark);
  module.attr("DUPLICATES_COLUMN") = std::string(kDuplicatesColumn);
}

}  // namespace neural::python
