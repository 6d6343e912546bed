#pragma once

#include <optional>

#include "data/raw_rows.h"

// Pictures that come as arrays of numbers. `sides` are the dimensions of a row, less those of 1.
namespace neural::data {

// The shape of the table's pictures. `size` gives one to flat rows. Throws Error, with the remedy,
// where the rows are no pictures or have their channels first.
ImageShape PictureShapeOf(const RawTable& table, std::optional<ImageShape> size);

// Makes images of this shape of the table's rows, if all values are whole numbers in 0..255.
void KeepAsImagesIfBytes(RawTable& table, ImageShape shape);

}  // namespace neural::data
