#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "read/pictures/decoders/decoder.h"

namespace neural::io {
namespace {

// libpng would find one that follows the pixels only after it has decoded them.
std::string_view ExifOfPng(std::string_view bytes) {
  for (size_t at = 8; at + 12 <= bytes.size();) {
    const size_t length = png_get_uint_32(UnsignedBytes(bytes) + at);
    if (bytes.substr(at + 4, 4) == "eXIf") return bytes.substr(at + 8, length);
    at += length + 12;
  }
  return {};
}

struct PngState {
  explicit PngState(std::string_view bytes) : unread(bytes) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_read_fn(png, this, Read);
  }
  ~PngState() { png_destroy_read_struct(&png, &info, nullptr); }
  PngState(const PngState&) = delete;
  PngState& operator=(const PngState&) = delete;

  static void Read(png_structp png, png_bytep out, size_t count) {
    std::string_view& unread = static_cast<PngState*>(png_get_io_ptr(png))->unread;
    if (count > unread.size()) png_error(png, "it ends too soon");
    std::copy_n(unread.data(), count, out);
    unread.remove_prefix(count);
  }
  static void Fail(png_structp png, const char* cause) {
    static_cast<PngState*>(png_get_error_ptr(png))->failure = cause;
    png_longjmp(png, 1);
  }
  static void Ignore(png_structp /*png*/, const char* /*warning*/) {}

  std::string_view unread;
  std::string failure;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail, Ignore);
  png_infop info = png_create_info_struct(png);
};

class PngDecoder final : public PictureDecoder {
 public:
  explicit PngDecoder(std::string_view bytes) : state_(bytes) {
    png_structp png = state_.png;
    Run([&] {
      png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours is on their product.
      // Notes and colour profiles are skipped: unpacked, they could swell to gigabytes.
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(png, state_.info);
    });
    SetShape(png_get_image_height(png, state_.info), png_get_image_width(png, state_.info));
    is_deep_ = png_get_bit_depth(png, state_.info) == 16;
    if (const std::string_view exif = ExifOfPng(bytes); !exif.empty()) ReadOrientation(exif);
  }

  StoredPixels Decode(data::ImageShape /*wanted*/) override {
    png_structp png = state_.png;
    int passes = 0;
    Run([&] {
      png_set_expand(png);
      passes = png_set_interlace_handling(png);
      png_read_update_info(png, state_.info);
    });
    StoredPixels pixels{{shape().height, shape().width, png_get_channels(png, state_.info)}};
    const size_t row_bytes = png_get_rowbytes(png, state_.info);
    std::vector<uint8_t> bytes(shape().height * row_bytes);
    Run([&] {
      for (int pass = 0; pass < passes; ++pass) {
        for (size_t row = 0; row < shape().height; ++row)
          png_read_row(png, &bytes[row * row_bytes], nullptr);
      }
    });
    if (!is_deep_) {
      pixels.bytes = std::move(bytes);
      return pixels;
    }
    pixels.deep_limit = 65'536;
    pixels.deep.resize(bytes.size() / 2);
    for (size_t i = 0; i < pixels.deep.size(); ++i) pixels.deep[i] = png_get_uint_16(&bytes[2 * i]);
    return pixels;
  }

 private:
  // libpng fails by a jump back to here, so `calls` must hold nothing that needs a destructor.
  template <typename Calls>
  void Run(const Calls& calls) {
    if (setjmp(png_jmpbuf(state_.png)) != 0) FailDamagedPicture("PNG", state_.failure);
    calls();
  }

  PngState state_;
};

}  // namespace

std::unique_ptr<PictureDecoder> OpenPng(std::string_view bytes) {
  return std::make_unique<PngDecoder>(bytes);
}

}  // namespace neural::io
