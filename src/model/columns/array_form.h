#pragma once

#include <span>
#include <string_view>

#include "data/raw_rows.h"
#include "model/columns/gate.h"
#include "neural/data/encoder.h"

// What a model knows of pictures that came as arrays. `sides` are the dimensions of a row, less
// those of 1.
namespace neural::data {

// Of the given rows of a table whose rows have several sides.
ArrayForm MeasureArrayForm(const RawTable& table, std::span<const size_t> rows);

BlankTest BlankTestOf(const ArrayForm& form);

// For a model of pictures, these throw Error for rows of another shape than in training, and for
// values on another scale, such as 0..1 for 0..255. Flat rows always fit. `source` is safe to
// print.
void CheckPictureSides(const Encoder& encoder, std::span<const size_t> sides,
                       std::string_view source);
void CheckPictureValues(const Encoder& encoder, MatrixView<const float> rows,
                        std::string_view source);

}  // namespace neural::data
