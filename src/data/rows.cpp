#include "neural/data/rows.h"

#include "data/raw_rows.h"
#include "neural/core/error.h"

namespace neural::data {

void OwnedRows::Append(Rows more) {
  if (more.size() == 0) return;
  width = more.values.columns();
  if (!more.texts.empty()) texts.resize(width);
  for (size_t row = 0; row < more.size(); ++row) {
    const size_t first = values.size();
    values.insert(values.end(), more.values.Row(row).begin(), more.values.Row(row).end());
    for (size_t i = 0; i < more.texts.size(); ++i) {
      float& value = values[first + i];
      if (more.texts[i].rows() == 0 || std::isnan(value)) continue;
      if (texts[i].rows() == kMostTextsInAColumn) {
        throw Error("A column has over 16 million texts.", "Give fewer rows at a time.");
      }
      texts[i].Add(more.texts[i][static_cast<size_t>(value)]);
      value = static_cast<float>(texts[i].rows() - 1);
    }
  }
}

}  // namespace neural::data
