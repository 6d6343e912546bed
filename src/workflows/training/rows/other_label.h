#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "data/raw_rows.h"

namespace neural::workflows {

// The label of --other. Its rows fit no class, so the model has no output for it.
struct OtherLabel {
  std::vector<std::string> all_labels;  // The classes and this one, as a test set may have them.
  size_t index = 0;                     // Of this one among them.
  bool are_numbered = false;            // As RawTable::has_numbered_labels was.

  const std::string& name() const { return all_labels[index]; }
};

// Takes the label out of the table's classes. Only a test set may have it, too.
OtherLabel TakeOutOtherLabel(data::RawTable& table, const std::string& name);

// For rows whose labels are indices into `all_labels`: fills in RawRows::fits_no_class, and makes
// the labels indices into the classes.
void MarkOtherRows(data::RawRows& rows, const OtherLabel& other);

}  // namespace neural::workflows
