#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "neural/core/thread_pool.h"
#include "neural/nn/classifier.h"

namespace neural::nn {

// For each class, up to `most` words of its training texts that speak for it, the strongest first.
// A word's strength is how far it alone raises the class's log odds over those of an empty row,
// times the root of how many of the class's texts hold it. Empty for a model without free text.
std::vector<std::vector<std::string>> FindTellingWords(const Classifier& classifier,
                                                       const data::RawTable& table,
                                                       std::span<const size_t> training,
                                                       size_t most, ThreadPool& pool);

}  // namespace neural::nn
