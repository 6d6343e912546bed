#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "encoders/embedding_cache.h"
#include "encoders/networks/backbone.h"
#include "neural/core/progress.h"

namespace neural::encoders {

struct EmbeddingMeans {
  EmbeddingCache* cache;  // May be null, as may the pool.
  ThreadPool* pool;
  const Progress& progress;
};

// What Pretrained::Embed does, in rounds of about a second.
void EmbedRows(const Backbone& backbone, const std::function<std::string(size_t row)>& input,
               MatrixView<float> out, const EmbeddingMeans& means);

std::string CacheFailureNote(const EmbeddingCache& cache);

}  // namespace neural::encoders
