#include "read/pictures/picture.h"

#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <csetjmp>
#include <memory>
#include <new>
#include <string>

#include "core/text.h"
#include "read/pictures/resize.h"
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
  explicit PngFile(std::string_view bytes) : decoder_(std::make_unique<Decoder>(bytes)) {
    png_structp png = decoder_->png;
    Run([&] {
      png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours is on their product.
      // Notes and colour profiles are passed over: unpacked, they could swell to gigabytes.
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, UnsignedBytes("eXIf"), 1);
      png_read_info(png, decoder_->info);
    });
    shape_ = CheckedPictureShape(png_get_image_height(png, decoder_->info),
                                 png_get_image_width(png, decoder_->info));
  }

  data::ImageShape shape() const { return shape_; }

  Orientation orientation() const {
    png_uint_32 length = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(decoder_->png, decoder_->info, &length, &exif) == 0) return {};
    return OrientationOf(std::string("Exif\0\0", 6).append(exif, exif + length));
  }

  Picture Decode(data::ImageShape /*wanted*/) const {
    Picture picture{shape_, std::vector<uint8_t>(shape_.height * shape_.width * 4)};
    png_structp png = decoder_->png;
    Run([&] {
      png_set_expand(png);
      png_set_strip_16(png);
      png_set_gray_to_rgb(png);
      png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
      const int passes = png_set_interlace_handling(png);
      png_read_update_info(png, decoder_->info);
      for (int pass = 0; pass < passes; ++pass) {
        for (size_t row = 0; row < shape_.height; ++row) {
          png_read_row(png, &picture.pixels[row * shape_.width * 4], nullptr);
        }
      }
    });
    BlendFourthChannel(picture, [](int value, int opacity) {
      return (value * opacity + 255 * (255 - opacity) + 127) / 255;
    });
    return picture;
  }

 private:
  struct Decoder {
    explicit Decoder(std::string_view bytes) : unread(bytes) {
      if (info == nullptr) throw std::bad_alloc();
      png_set_read_fn(png, this, Read);
    }
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

    static void Read(png_structp png, png_bytep out, size_t count) {
      std::string_view& unread = static_cast<Decoder*>(png_get_io_ptr(png))->unread;
      if (count > unread.size()) png_error(png, "it ends too soon");
      std::copy_n(unread.data(), count, out);
      unread.remove_prefix(count);
    }
    static void Fail(png_structp png, const char* cause) {
      static_cast<Decoder*>(png_get_error_ptr(png))->failure = cause;
      png_longjmp(png, 1);
    }
    static void Ignore(png_structp /*png*/, const char* /*warning*/) {}

    std::string_view unread;
    std::string failure;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail, Ignore);
    png_infop info = png_create_info_struct(png);
  };

  // libpng fails by a jump back to here, so `calls` must hold nothing that needs a destructor.
  template <typename Calls>
  void Run(const Calls& calls) const {
    if (setjmp(png_jmpbuf(decoder_->png)) != 0) {
      throw Error(fmt::format("the PNG is damaged ({}).", Printable(decoder_->failure)));
    }
    calls();
  }

  std::unique_ptr<Decoder> decoder_;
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
