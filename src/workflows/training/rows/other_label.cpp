#include "workflows/training/rows/other_label.h"

#include <cstdint>
#include <utility>

#include "predictions/labels/class_matcher.h"

namespace neural::workflows {

OtherLabel TakeOutOtherLabel(data::RawTable& table, const std::string& name) {
  OtherLabel other{table.classes, table.classes.size(), table.has_numbered_labels};
  const int32_t found = io::ClassMatcher(io::KnownClasses(table.classes, false)).Find(name);
  if (found < 0) {
    other.all_labels.push_back(name);
  } else {
    other.index = found;
    table.classes.erase(table.classes.begin() + found);
  }
  // The numbers of the classes after it would be one too high.
  if (other.index < table.classes.size()) table.has_numbered_labels = false;
  MarkOtherRows(table.rows, other);
  return other;
}

void MarkOtherRows(data::RawRows& rows, const OtherLabel& other) {
  for (int32_t& label : rows.labels) {
    const bool is_other = std::cmp_equal(label, other.index);
    rows.fits_no_class.push_back(is_other ? 1 : 0);
    label = is_other ? 0 : label - (std::cmp_greater(label, other.index) ? 1 : 0);
  }
  if (rows.are_images()) {
    rows.images = rows.images.WithLabels(rows.labels, other.all_labels.size() - 1);
  }
}

}  // namespace neural::workflows
