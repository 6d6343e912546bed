#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/workflows/choose_threshold.h"
#include "workflows/certifying/missing_labels.h"

// Reading the rows to certify on, and refusing those that are no plain sample.
namespace neural::workflows {

// Whether a reader should keep this column for the certifier, or for a LogCheck.
bool IsKeptToCertify(std::string_view column);

// Where the job is for a guarantee, `missing` hears of the rows that are read with no label.
io::InputOptions InputToCertify(const ThresholdJob& job, MissingLabelCheck& missing);

// Throws Error if two of the paths, or of the files in those that are folders, are the same file or
// have the same content.
void RefuseFilesGivenTwice(const std::vector<std::string>& paths);

// For rows that were read with skip_invalid, and not by InputToCertify: their unlabelled rows are
// gone, so a LogCheck cannot find them.
void RefuseLogWithSkippedRows(const PredictionBatch& rows);

// In a log of decisions, the rows that get a label are those sent to review and a few of the
// others. They are not like the rows to come.
class LogCheck {
 public:
  explicit LogCheck(const ThresholdJob& job)
      : guarantees_(job.target.asks_for_guarantee()), independent_(job.target.independent) {}

  // Throws Error for a row with no label.
  void Add(const PredictionBatch& batch);

  // Throws Error if the log was cut down to the rows that were checked.
  void Finish() const;

 private:
  bool guarantees_;
  bool independent_;
  int64_t marked_ = 0;    // Of the rows that were decided unseen, those marked for checking,
  int64_t unmarked_ = 0;  // and the others.
};

}  // namespace neural::workflows
