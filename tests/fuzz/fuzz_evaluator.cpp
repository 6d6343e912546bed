// The body of a saved Evaluator, behind a sound header so that it gets past the checksum.

#include <cstdint>
#include <string>

#include "entry.h"
#include "neural/metrics/evaluator.h"

void neural::fuzz::Parse(std::string_view bytes) {
  uint64_t checksum = 0xCBF29CE484222325;
  for (const unsigned char byte : bytes) checksum = (checksum ^ byte) * 0x100000001B3;
  std::string saved("neural evaluator\1\0\0\0", 20);
  saved.append(reinterpret_cast<const char*>(&checksum), sizeof checksum).append(bytes);
  ThreadPool pool(1);
  metrics::Evaluator::Deserialize(saved).Compute(pool);
}
