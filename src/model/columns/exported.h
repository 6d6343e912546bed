#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/columns/gate.h"
#include "neural/data/dataset.h"

namespace neural::data {

struct NumberFeatures;

// A model's columns as another runtime has to know them. It views the columns.
struct ExportedColumns {
  struct Number {
    std::string name;
    const NumberFeatures* features = nullptr;
    bool needs_double = false;  // float32 would lose its detail.
  };
  struct Category {
    std::string name;
    size_t count = 0;
    bool marks_missing = false;
    bool new_is_unusual = false;
    // Texts and their raw values, for a runtime that can only look texts up.
    std::vector<std::pair<std::string, float>> values;
  };
  struct Picture {
    ImageShape shape;
    PixelScaling scaling;
    bool blank_is_unusual = false;
  };

  std::vector<Number> numbers;
  std::vector<Category> categories;
  std::optional<Picture> picture;  // Then it is the only column.
};

}  // namespace neural::data
