#include "model/fit_encoder.h"

#include <string>
#include <utility>
#include <vector>

#include "model/columns/array_form.h"
#include "model/kinds.h"

namespace neural::data {

Encoder FitEncoder(RawTable& table, std::span<const size_t> training, const Progress& progress,
                   const EncodingOptions& options) {
  const bool is_picture = table.rows.are_images();
  Fitting fitting{table, training, options, progress,
                  std::vector<ColumnKindPtr>(is_picture ? 1 : table.columns.size())};
  FitEveryKind(fitting);
  std::vector<InputColumn> columns;
  for (size_t i = 0; i < fitting.kinds.size(); ++i) {
    columns.emplace_back(is_picture ? "" : table.columns[i].name, fitting.kinds[i]);
    if (fitting.kinds[i]->form() != CellForm::kStrings) continue;
    table.rows.texts.resize(table.columns.size());
    table.rows.texts[i].Clear();
    for (const std::string& text : table.columns[i].texts) table.rows.texts[i].Add(text);
  }
  Encoder encoder(std::move(columns));
  encoder.set_gate(true);
  encoder.set_pixel_range(table.pixel_range);
  if (!is_picture && table.sides.size() > 1)
    encoder.set_array_form(MeasureArrayForm(table, training));
  return encoder;
}

}  // namespace neural::data
