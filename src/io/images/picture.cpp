#include "io/images/picture.h"

#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <spng.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>
#include <new>
#include <string>

#include "core/text.h"
#include "io/images/resize.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

const unsigned char* UnsignedBytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

template <typename T, typename Free>
std::unique_ptr<T, Free> OwnOrThrow(T* made, Free free) {
  if (made == nullptr) throw std::bad_alloc();
  return {made, free};
}

// `bytes` are a JPEG file, or an Exif block with its heading.
Orientation OrientationOf(std::string_view bytes) {
  const auto exif = OwnOrThrow(exif_data_new(), exif_data_unref);
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(exif.get(), UnsignedBytes(bytes), bytes.size());
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return {};
  return Orientation::OfExif(exif_get_short(entry->data, exif_data_get_byte_order(exif.get())));
}

data::ImageShape CheckedPictureShape(size_t height, size_t width) {
  if (height * width > kMostPicturePixels) {
    throw Error(fmt::format("the picture claims {} x {} pixels, over the limit of {}.",
                            WithCommas(height), WithCommas(width), WithCommas(kMostPicturePixels)),
                "Shrink it, or leave it out with --skip-invalid.");
  }
  return {height, width, 3};
}

// Turns four values a pixel into three, with blend(one of the first three, the fourth).
template <typename Blend>
void BlendFourthChannel(Picture& picture, const Blend& blend) {
  uint8_t* values = picture.pixels.data();
  for (size_t pixel = 0; pixel < picture.pixels.size() / 4; ++pixel) {
    const int fourth = values[4 * pixel + 3];
    for (size_t i = 0; i < 3; ++i) values[3 * pixel + i] = blend(values[4 * pixel + i], fourth);
  }
  picture.pixels.resize(picture.shape.values());
}

class JpegFile {
 public:
  explicit JpegFile(std::string_view bytes) : bytes_(bytes) {
    int width = 0;
    int height = 0;
    int subsampling = 0;
    // An odd kind of subsampling counts as a failure here, and decodes all the same.
    tjDecompressHeader3(decoder_.get(), UnsignedBytes(bytes), bytes.size(), &width, &height,
                        &subsampling, &colours_);
    if (width < 1 || height < 1) Fail();
    shape_ = CheckedPictureShape(height, width);
  }

  data::ImageShape shape() const { return shape_; }
  Orientation orientation() const { return OrientationOf(bytes_); }

  Picture Decode(data::ImageShape wanted) const {
    // The library can halve the size at no cost. It stops at twice what is wanted, for quality.
    size_t shrink = 1;
    while (shrink < 8 && shape_.height >= 4 * shrink * wanted.height &&
           shape_.width >= 4 * shrink * wanted.width) {
      shrink *= 2;
    }
    const size_t height = (shape_.height + shrink - 1) / shrink;
    const size_t width = (shape_.width + shrink - 1) / shrink;
    const bool has_inks = colours_ == TJCS_CMYK || colours_ == TJCS_YCCK;
    Picture picture{{height, width, 3}, std::vector<uint8_t>(height * width * (has_inks ? 4 : 3))};
    if (tjDecompress2(decoder_.get(), UnsignedBytes(bytes_), bytes_.size(), picture.pixels.data(),
                      width, 0, height, has_inks ? TJPF_CMYK : TJPF_RGB,
                      TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) != 0) {
      Fail();
    }
    // Such files store 255 for no ink.
    if (has_inks)
      BlendFourthChannel(picture, [](int ink, int black) { return (ink * black + 127) / 255; });
    return picture;
  }

 private:
  [[noreturn]] void Fail() const {
    throw Error(fmt::format("the JPEG is damaged ({}).", tjGetErrorStr2(decoder_.get())));
  }

  std::string_view bytes_;
  std::unique_ptr<void, int (*)(void*)> decoder_ = OwnOrThrow(tjInitDecompress(), tjDestroy);
  data::ImageShape shape_;
  int colours_ = 0;
};

class PngFile {
 public:
  explicit PngFile(std::string_view bytes) {
    constexpr size_t kMostBytesOfNotes = size_t{1} << 26U;
    Check(spng_set_chunk_limits(decoder_.get(), kMostBytesOfNotes, kMostBytesOfNotes));
    Check(spng_set_png_buffer(decoder_.get(), bytes.data(), bytes.size()));
    spng_ihdr header{};
    Check(spng_get_ihdr(decoder_.get(), &header));
    shape_ = CheckedPictureShape(header.height, header.width);
  }

  data::ImageShape shape() const { return shape_; }

  Orientation orientation() const {
    spng_exif exif{};
    const int status = spng_get_exif(decoder_.get(), &exif);
    if (status == SPNG_ECHUNKAVAIL) return {};
    Check(status);
    return OrientationOf(std::string("Exif\0\0", 6).append(exif.data, exif.length));
  }

  Picture Decode(data::ImageShape /*wanted*/) const {
    Picture picture{shape_, std::vector<uint8_t>(shape_.height * shape_.width * 4)};
    Check(spng_decode_image(decoder_.get(), picture.pixels.data(), picture.pixels.size(),
                            SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    BlendFourthChannel(picture, [](int value, int opacity) {
      return (value * opacity + 255 * (255 - opacity) + 127) / 255;
    });
    return picture;
  }

 private:
  static void Check(int status) {
    if (status != 0) throw Error(fmt::format("the PNG is damaged ({}).", spng_strerror(status)));
  }

  std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder_ =
      OwnOrThrow(spng_ctx_new(0), spng_ctx_free);
  data::ImageShape shape_;
};

template <typename Use>
auto WithPictureFile(std::string_view bytes, const Use& use) {
  if (bytes.starts_with("\xFF\xD8")) return use(JpegFile(bytes));
  if (bytes.starts_with("\x89PNG")) return use(PngFile(bytes));
  throw Error(bytes.empty() ? "the file is empty." : "it is neither a JPEG nor a PNG picture.");
}

}  // namespace

data::ImageShape PictureShape(std::string_view bytes) {
  return WithPictureFile(bytes,
                         [](const auto& file) { return file.orientation().Turn(file.shape()); });
}

Picture DecodePicture(std::string_view bytes, data::ImageShape size) {
  return WithPictureFile(bytes, [size](const auto& file) {
    const Orientation orientation = file.orientation();
    const data::ImageShape as_stored = orientation.Turn(size);
    return orientation.Turn(Resize(file.Decode(as_stored), as_stored.height, as_stored.width));
  });
}

}  // namespace neural::io
