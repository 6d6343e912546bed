#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "neural/core/predictions.h"

namespace neural::workflows {

// Refuses one table that is given in two formats, such as val.csv and val.json. Each format rounds
// the scores in its own way, so the rows would not be seen as copies.
class SameRowsCheck {
 public:
  void Add(const PredictionBatch& batch);
  void Finish() const;

 private:
  struct File {
    std::string name;
    size_t rows = 0;
    // Of its first rows.
    std::vector<int32_t> labels;
    std::vector<double> scores;

    bool IsLike(const File& other) const;
  };

  std::vector<File> files_;
};

}  // namespace neural::workflows
