#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "audit/log_monitor.h"

namespace neural::workflows {

// A row of the sample, and how it turned out.
struct CheckedRow {
  size_t promise = 0;
  bool is_awaited = false;
  std::shared_ptr<const metrics::WrongRow> wrong;

  void CountIn(metrics::LogMonitor& monitor) const;
};

// Counts each group of a batch once, as certifying did: by one row that is drawn from all its rows.
// Any one of its checked rows would not do, since large groups have those more often.
class GroupDraw {
 public:
  // What is known of a whole log.
  struct Rules {
    int64_t cap = 1;                // Promise::group_cap.
    bool draws_itself = false;      // The log does not record its draws,
    bool is_marked_by_row = false;  // and some group has had several rows in the sample.
  };

  // Every row of the batch is added. The least `draw` of a group wins.
  void Add(uint64_t group, double draw, std::optional<CheckedRow> check);

  // Counts the drawn rows that are in the sample, and starts afresh. Returns how many labels that
  // leaves unused. `seed` differs from batch to batch.
  int64_t CountIn(metrics::LogMonitor& monitor, Rules& rules, uint64_t seed);

 private:
  struct Group {
    uint64_t key = 0;
    double least_draw = 0;
    int64_t rows = 0;
    std::optional<CheckedRow> drawn;
    std::optional<CheckedRow> first_checked;
  };

  std::vector<Group> groups_;  // In order of first sight.
  std::unordered_map<uint64_t, size_t> places_;
  int64_t labels_ = 0;
  bool has_second_check_ = false;
};

}  // namespace neural::workflows
