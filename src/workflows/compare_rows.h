#pragma once

#include "neural/workflows/compare.h"

namespace neural::workflows {

// CompareAndCheck for rows that are read and paired already. It writes no page.
ComparisonResult CompareRows(const Predictions& a, const Predictions& b, const ComparisonJob& job,
                             ThreadPool& pool, const Progress& progress);

}  // namespace neural::workflows
