// Picture files, decoded, turned upright and scaled.
#include "entry.h"
#include "read/pictures/picture.h"

void neural::fuzz::Parse(std::string_view bytes) {
  const data::ImageShape shape = io::PictureShape(bytes);
  // Larger pictures are valid too, but would only slow the search.
  if (shape.height * shape.width > 1'000'000) return;
  io::PixelRangeFinder finder;
  finder.Add(bytes);
  const io::Picture picture = io::DecodePicture(bytes, {5, 7, 3}, finder.range());
  Require(picture.pixels.size() == 5 * 7 * 3);
}
