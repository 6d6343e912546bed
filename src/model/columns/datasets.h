#pragma once

#include <cstddef>

#include "data/raw_rows.h"
#include "neural/core/thread_pool.h"
#include "neural/data/dataset.h"
#include "neural/data/encoder.h"

// Raw rows as a network trains on them.
namespace neural::data {

// Their dense features, which are made as they are needed. `rows` must outlive the result.
Dataset EncodeRows(const RawRows& rows, const Encoder& encoder, size_t classes);

// Packed once, as encoder.layout().packing() says, so that no epoch has to encode them.
Dataset PackRows(const RawRows& rows, const Encoder& encoder, size_t classes, ThreadPool& pool);

}  // namespace neural::data
