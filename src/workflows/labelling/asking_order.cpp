#include "workflows/labelling/asking_order.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "certify/sample/row_keys.h"
#include "core/hash.h"

namespace neural::workflows {
namespace {

// The marked rows of one run and side are a random sample of it. So the order stays random if they
// take the first places that this run has, and then their labels count from the start.
void PutMarkedRowsFirst(const LabelPool& pool, std::vector<uint32_t>& order) {
  std::map<uint64_t, std::vector<uint32_t>> places_of_run;
  for (uint32_t place = 0; place < order.size(); ++place) {
    places_of_run[pool.runs[order[place]]].push_back(place);
  }
  std::vector<uint32_t> rows;
  for (const auto& [run, places] : places_of_run) {
    rows.clear();
    for (const uint32_t place : places) rows.push_back(order[place]);
    std::ranges::stable_partition(rows, [&](uint32_t row) { return pool.marked[row] != 0; });
    for (size_t i = 0; i < rows.size(); ++i) order[places[i]] = rows[i];
  }
}

}  // namespace

std::vector<uint32_t> RowsInRandomOrder(const LabelPool& pool) {
  std::vector<uint32_t> order;
  order.reserve(pool.rows());
  if (pool.groups.empty()) {
    for (const auto& [hash, row] : pool.index.order()) order.push_back(row);
    if (!pool.marked.empty()) PutMarkedRowsFirst(pool, order);
  } else {
    // A large group's first row comes early, so the groups get an order of their own.
    std::unordered_set<uint64_t> seen;
    std::vector<std::pair<uint64_t, uint32_t>> firsts;
    for (const auto& [hash, row] : pool.index.order()) {
      if (seen.insert(metrics::UnitOf(pool.groups[row], row)).second)
        firsts.emplace_back(HashPair(hash, 1), row);
    }
    std::ranges::sort(firsts);
    for (const auto& [hash, row] : firsts) order.push_back(row);
  }
  std::erase_if(order, [&](uint32_t row) { return pool.answers[row] < 0; });
  return order;
}

std::vector<uint32_t> RowsToWorkThrough(const LabellingJob& job, const LabelPool& pool) {
  std::vector<uint32_t> rows;
  for (uint32_t i = 0; i < pool.rows(); ++i) {
    const uint32_t row = job.marked ? pool.index.order()[i].second : i;
    if (job.marked ? pool.marked[row] != 0 : pool.decisions[row] == policy::Action::kReview) {
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace neural::workflows
