// The saved state of an Evaluator.

#include "entry.h"
#include "neural/metrics/evaluator.h"

void neural::fuzz::Parse(std::string_view bytes) {
  ThreadPool pool(1);
  metrics::Evaluator::Deserialize(bytes).Compute(pool);
}
