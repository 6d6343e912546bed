#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "neural/data/dataset.h"
#include "neural/data/pixel_range.h"

// JPEG, PNG, WebP, BMP and TIFF files in memory, told apart by their content. Errors give the cause
// but not the file.
namespace neural::io {

struct Picture {
  data::ImageShape shape;
  std::vector<uint8_t> pixels;
};

// As the picture is shown, which may be turned from how it is stored. Reads only the header.
data::ImageShape PictureShape(std::string_view bytes);

// In red, green and blue, upright, and stretched to the height and width of `size`. Behind what is
// transparent is white, or black if most of the rest is nearly white. Values of more than 8 bits
// are scaled from `range`, or else from all that their type can hold.
Picture DecodePicture(std::string_view bytes, data::ImageShape size,
                      std::optional<data::PixelRange> range = std::nullopt);

// Finds the range that some pictures of more than 8 bits really use.
class PixelRangeFinder {
 public:
  void Add(std::string_view bytes);

  bool has_shallow_picture() const { return has_shallow_picture_; }  // One of 8 bits.

  // Nothing if they fill half of their full range, or if a shallow picture is among them.
  std::optional<data::PixelRange> range() const;

 private:
  std::vector<float> sample_;
  std::optional<data::PixelRange> extremes_;
  float limit_ = 0;
  bool has_shallow_picture_ = false;
};

}  // namespace neural::io
