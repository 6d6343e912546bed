#include "read/pictures/decoders/decoder.h"

#include <fmt/format.h>
#include <libexif/exif-data.h>

#include <string>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {

void PictureDecoder::SetShape(size_t height, size_t width) {
  if (height == 0 || width == 0) throw Error("the picture has no pixels.");
  if (height > kMostPicturePixels / width) {
    throw Error(fmt::format("the picture claims {} x {} pixels, over the limit of {}.",
                            WithCommas(height), WithCommas(width), WithCommas(kMostPicturePixels)),
                "Shrink it, or leave it out with --skip-invalid.", "skip-invalid");
  }
  shape_ = {height, width, 3};
}

void PictureDecoder::ReadOrientation(std::string_view exif) {
  constexpr std::string_view kHeading("Exif\0\0", 6);
  const std::string block = std::string(exif.starts_with(kHeading) ? "" : kHeading).append(exif);
  const auto data = OwnOrThrow(exif_data_new(), exif_data_unref);
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), UnsignedBytes(block), block.size());
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return;
  exif_orientation_ = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

std::unique_ptr<PictureDecoder> OpenPicture(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xD8")) return OpenJpeg(bytes);
  if (bytes.starts_with("\x89PNG")) return OpenPng(bytes);
  if (bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP") {
    return OpenWebp(bytes);
  }
  if (bytes.starts_with("BM")) return OpenBmp(bytes);
  if (bytes.starts_with("II") || bytes.starts_with("MM")) return OpenTiff(bytes);
  throw Error(bytes.empty() ? "the file is empty."
                            : "it is not a JPEG, PNG, WebP, BMP or TIFF picture.");
}

void FailDamagedPicture(std::string_view format, std::string_view cause) {
  throw Error(fmt::format("the {} is damaged ({}).", format, Printable(cause)));
}

uint32_t LittleEndianAt(std::string_view bytes, size_t at, size_t length) {
  uint32_t value = 0;
  for (size_t i = 0; i < length && at + i < bytes.size(); ++i) {
    value |= uint32_t{UnsignedBytes(bytes)[at + i]} << (8 * i);
  }
  return value;
}

}  // namespace neural::io
