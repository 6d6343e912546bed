#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "model/columns/distribution.h"
#include "neural/core/progress.h"

namespace neural::data {

// Tells of the columns that have outliers or a heavy tail, in a few notes however wide the table.
class OutlierNotes {
 public:
  // Both must outlive this.
  OutlierNotes(const RawTable& table, const Progress& progress)
      : table_(table), progress_(progress) {}

  void AddOutliers(size_t column, std::span<const size_t> rows, const Distribution& distribution,
                   bool tamed);
  void AddHeavyTail(size_t column) { heavy_.push_back(NameOfColumn(table_, column)); }
  void Finish() const;

 private:
  const RawTable& table_;
  const Progress& progress_;
  size_t columns_with_outliers_ = 0;
  std::vector<std::string> heavy_;
};

}  // namespace neural::data
