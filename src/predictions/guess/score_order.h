#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "predictions/guess/finding.h"

namespace neural::io {

// How many rows have this label and their highest score in this column.
struct LabelAndWinner {
  int32_t label = 0;
  int32_t column = 0;
  int64_t rows = 0;
};

// Rows where either is negative do not count.
std::vector<LabelAndWinner> CountWinners(std::span<const int32_t> labels,
                                         std::span<const int32_t> winners);

// What there is to tell which class each of some scores belongs to, where they name none.
struct OrderEvidence {
  std::string source;               // For messages.
  size_t scores = 0;                // In a row.
  std::vector<std::string> labels;  // Distinct.
  std::vector<LabelAndWinner> winners;
  bool open_set = false;
  // The scores are named columns, which people reorder; the items of a list or an array they do
  // not.
  bool may_be_shuffled = false;
  // They are known not to be strings, so nothing has sorted them by their letters.
  bool labels_are_numbers = false;
};

// The class of each score. Labels 0, 1, 2 are positions, or else 1, 2, 3; others are sorted, 2
// before 10. Throws Undecided, naming --classes, where the labels cannot be so placed, or where
// another plausible order makes clearly more answers right.
Finding<std::vector<std::string>> OrderOfScores(const OrderEvidence& evidence);

// That last check alone. Returns whether the order is clearly better than the others.
bool CheckOrderOfScores(std::span<const std::string> order, const OrderEvidence& evidence);

// Throws Undecided, with the order, where the labels can be dealt to the scores so that most
// answers are right, and far more than in this order.
void RefuseFarWorseOrder(std::span<const std::string> order, const OrderEvidence& evidence);

// The rows that are right if the scores are those of these classes.
int64_t RightAnswers(std::span<const std::string> order, const OrderEvidence& evidence);

}  // namespace neural::io
