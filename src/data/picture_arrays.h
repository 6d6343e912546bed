#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "data/raw_rows.h"

// Pictures that come as arrays of numbers. `sides` are the dimensions of a row, less those of 1.
namespace neural::data {

// The shape of the table's pictures. `size` gives one to flat rows. Throws Error, with the remedy,
// where the rows are no pictures or have their channels first.
ImageShape PictureShapeOf(const RawTable& table, std::optional<ImageShape> size);

// Makes images of this shape of the table's rows, if all values are whole numbers in 0..255.
void KeepAsImagesIfBytes(RawTable& table, ImageShape shape);

// Of the given rows of a table whose rows have several sides.
ArrayForm MeasureArrayForm(const RawTable& table, std::span<const size_t> rows);

// For a model of pictures, these throw Error for rows of another shape than in training, and for
// values on another scale, such as 0..1 for 0..255. Flat rows always fit. `source` is safe to
// print.
void CheckPictureSides(const Encoder& encoder, std::span<const size_t> sides,
                       std::string_view source);
void CheckPictureValues(const Encoder& encoder, MatrixView<const float> rows,
                        std::string_view source);

}  // namespace neural::data
