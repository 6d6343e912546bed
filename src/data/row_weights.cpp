#include "data/row_weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "data/fingerprint.h"
#include "neural/core/error.h"

namespace neural::data {
namespace {

constexpr size_t kRowsOfTinyTable = 32;

// Leaves the table with these rows, in this order, and with one of `weights` for each.
void KeepRows(RawTable& table, std::vector<size_t> kept, std::vector<float> weights) {
  const RawRows& all = table.rows;
  RawRows rows{.weights = std::move(weights)};
  if (all.are_images()) rows.images = all.images.Subset(kept);
  for (const size_t row : kept) {
    rows.labels.push_back(all.labels[row]);
    if (all.are_images()) continue;
    const std::span<const float> values = all.values().Row(row);
    rows.owned.insert(rows.owned.end(), values.begin(), values.end());
  }
  for (const TextColumn& column : all.carried) {
    TextColumn& cells = rows.carried.emplace_back(column.name());
    for (const size_t row : kept) cells.Add(column[row]);
  }
  table.rows = std::move(rows);
  table.place = [kept = std::move(kept), whole = RawTable{.place = table.place}](size_t row) {
    return PlaceOfRow(whole, kept[row]);
  };
}

}  // namespace

void SettleWeights(RawTable& table) {
  std::vector<float>& weights = table.rows.weights;
  if (weights.empty()) return;
  if (weights.size() != table.rows.rows()) {
    throw Error(
        fmt::format("There are {} rows and {} weights.", table.rows.rows(), weights.size()));
  }
  std::vector<size_t> kept;
  std::vector<float> kept_weights;
  for (size_t row = 0; row < weights.size(); ++row) {
    if (!std::isfinite(weights[row]) || weights[row] < 0) {
      throw Error(fmt::format("{}: the weight is {}.", PlaceOfRow(table, row),
                              std::isnan(weights[row]) ? "missing" : fmt::to_string(weights[row])),
                  "Give each row a finite weight of at least 0.");
    }
    if (weights[row] == 0) continue;
    kept.push_back(row);
    kept_weights.push_back(weights[row]);
  }
  if (kept.empty()) throw Error("Every weight is zero.", "Give some rows a weight above 0.");
  if (kept.size() < weights.size()) KeepRows(table, std::move(kept), std::move(kept_weights));
  if (std::ranges::adjacent_find(table.rows.weights, std::not_equal_to()) ==
      table.rows.weights.end()) {
    table.rows.weights.clear();
  }
}

void MergeCopiesInTinyTable(RawTable& table) {
  const RawRows& rows = table.rows;
  if (rows.rows() > kRowsOfTinyTable) return;
  struct Copies {
    size_t row = 0;
    float weight = 0;
  };
  std::map<std::pair<uint64_t, int32_t>, Copies> distinct;
  for (size_t row = 0; row < rows.rows(); ++row) {
    Copies& copies = distinct[{HashRow(rows, row), rows.labels[row]}];
    copies = {row, copies.weight + (rows.weights.empty() ? 1 : rows.weights[row])};
  }
  if (rows.weights.empty() && distinct.size() == rows.rows()) return;
  std::vector<size_t> kept;
  std::vector<float> weights;
  for (const auto& [key, copies] : distinct) {
    kept.push_back(copies.row);
    weights.push_back(copies.weight);
  }
  KeepRows(table, std::move(kept), std::move(weights));
}

}  // namespace neural::data
