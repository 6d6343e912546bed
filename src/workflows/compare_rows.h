#pragma once

#include "neural/workflows/compare.h"

namespace neural::workflows {

// Makes a reader keep the columns that may relate the rows.
void KeepRelatingColumns(const ComparisonJob& job, io::InputOptions& input);

// CompareAndCheck for rows that are read and paired already. It writes no page.
ComparisonResult CompareRows(const Predictions& a, const Predictions& b, const ComparisonJob& job,
                             ThreadPool& pool, const Progress& progress);

}  // namespace neural::workflows
