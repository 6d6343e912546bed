#include "model/score_raw_rows.h"

#include <algorithm>
#include <vector>

namespace neural::nn {

Scores ScoreRawRows(const Classifier& classifier, const data::RawRows& rows,
                    std::span<const size_t> chosen, ThreadPool& pool) {
  constexpr size_t kMostValues = size_t{1} << 21U;
  const size_t width = classifier.encoder().inputs();
  const size_t step = std::max(kMostValues / width, pool.threads());
  Scores all;
  std::vector<float> values;
  for (size_t first = 0; first < chosen.size(); first += step) {
    values.resize(std::min(step, chosen.size() - first) * width);
    pool.ParallelFor(values.size() / width, [&](size_t i) {
      const size_t row = chosen[first + i];
      if (rows.are_images()) {
        std::ranges::copy(rows.PixelsAs(row, *classifier.encoder().image_shape()),
                          &values[i * width]);
      } else {
        std::ranges::copy(rows.values().Row(row), &values[i * width]);
      }
    });
    const Scores some =
        classifier.Score({{values.data(), values.size() / width, width}, rows.texts}, pool);
    all.probabilities.insert(all.probabilities.end(), some.probabilities.begin(),
                             some.probabilities.end());
    all.unusual.insert(all.unusual.end(), some.unusual.begin(), some.unusual.end());
  }
  return all;
}

}  // namespace neural::nn
