#pragma once

#include <cstddef>
#include <span>

#include "data/raw_rows.h"
#include "neural/core/thread_pool.h"
#include "neural/nn/classifier.h"

namespace neural::nn {

// Classifier::Score for the `chosen` ones of some labelled rows, which may be images.
Scores ScoreRawRows(const Classifier& classifier, const data::RawRows& rows,
                    std::span<const size_t> chosen, ThreadPool& pool);

}  // namespace neural::nn
