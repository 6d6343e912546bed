#include "workflows/audit/group_draw.h"

#include <utility>

#include "neural/core/random.h"

namespace neural::workflows {

void CheckedRow::CountIn(metrics::LogMonitor& monitor) const {
  if (is_awaited) return monitor.CountAwaited(promise);
  if (wrong) return monitor.CountWrong(*wrong);
  monitor.CountRight(promise);
}

void GroupDraw::Add(uint64_t group, double draw, std::optional<CheckedRow> check) {
  const auto [place, is_new] = places_.try_emplace(group, groups_.size());
  if (is_new) groups_.push_back({group});
  Group& known = groups_[place->second];
  ++known.rows;
  if (check) {
    labels_ += check->is_awaited ? 0 : 1;
    has_second_check_ = has_second_check_ || known.first_checked;
    if (!known.first_checked) known.first_checked = check;
  }
  if (is_new || draw < known.least_draw) {
    known.least_draw = draw;
    known.drawn = std::move(check);
  }
}

int64_t GroupDraw::CountIn(metrics::LogMonitor& monitor, Rules& rules, uint64_t seed) {
  rules.is_marked_by_row = rules.is_marked_by_row || has_second_check_;
  // A log that never has two rows of a group in its sample was drawn by whoever made it.
  const bool was_drawn_before = rules.draws_itself && !rules.is_marked_by_row;
  int64_t unused = labels_;
  for (const Group& group : groups_) {
    const std::optional<CheckedRow>& check = was_drawn_before ? group.first_checked : group.drawn;
    // A group of fewer rows than the cap counts for that much less.
    if (!check || std::cmp_greater_equal(Random(seed, group.key).Below(rules.cap), group.rows))
      continue;
    check->CountIn(monitor);
    unused -= check->is_awaited ? 0 : 1;
  }
  *this = {};
  return unused;
}

}  // namespace neural::workflows
