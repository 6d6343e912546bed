#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "neural/workflows/choose_threshold.h"

namespace neural::workflows {

// A cheap model's rows, and how a dear model did on each.
struct RowsOfTwoModels {
  Predictions cheap;  // Without true labels, the dear model's answers stand in for them.
  std::vector<uint8_t> dear_right;
  // The labels say nothing but what the dear model answered, so only agreement can be promised.
  bool labels_are_its_answers = false;
};

// Reads the dear model's answers, and matches them to the rows of `cheap`: by id where both have
// one, or else in order. Throws Error unless it has answered every row.
RowsOfTwoModels JoinDearAnswers(Predictions cheap, const RowReader& read_dear,
                                const io::InputOptions& input);

struct AnswerToRow {
  std::string id;
  std::string answer;  // Empty, and so never right, where the request failed.
};

// As they come, matched to the classes of `cheap`. `input` must name the id.
std::vector<AnswerToRow> ReadAnswersOfModel(const PredictionSchema& cheap,
                                            const RowReader& read_dear,
                                            const io::InputOptions& input);

// By the rows' io::IdKey.
using DearAnswers = std::unordered_map<std::string, std::string>;

// For the audit of a policy that was made for `cheap`.
DearAnswers ReadDearAnswers(const PredictionSchema& cheap, const RowReader& read_dear,
                            const io::InputOptions& input);

}  // namespace neural::workflows
