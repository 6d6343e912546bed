#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "workflows/deciding/deciding.h"

namespace neural::workflows {

// One column of the output, with its type. Each sink spells these in its own format.
struct DecisionColumn {
  enum class Kind {
    kCopied,  // `texts`, as the input had them.
    kClass,   // `codes` into `words`, or -1 for none. A class may stand for a number.
    kWord,    // The same, for what is always text.
    kNumber,  // `numbers`, or NaN for none.
    kFlag,    // `codes` of 0 and 1.
  };

  std::string name;
  Kind kind = Kind::kCopied;
  const TextColumn* texts = nullptr;
  std::vector<int32_t> codes;
  std::vector<std::string> words;
  std::vector<double> numbers;
};

struct DecisionTable {
  size_t rows = 0;
  std::vector<DecisionColumn> columns;
};

// What `apply` and `predict` give for these rows, in any format: the id and the columns `kept`, the
// prediction and its confidence, the command's `own` columns, the decision, and the aids to review.
// Throws Error if two would have one name.
DecisionTable TableOf(const DecidedBatch& decided, std::span<const TextColumn> kept,
                      std::vector<DecisionColumn> own = {});

}  // namespace neural::workflows
