// clang-format off: jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <array>
#include <csetjmp>
#include <memory>
#include <string>

#include "read/pictures/decoders/decoder.h"

namespace neural::io {
namespace {

// Each scan is a pass over the whole picture, so a small file of many could take hours.
constexpr int kMostJpegScans = 500;

class JpegDecoder final : public PictureDecoder {
 public:
  explicit JpegDecoder(std::string_view bytes) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = Fail;
    errors_.emit_message = JudgeWarning;
    progress_.progress_monitor = LimitScans;
    Run([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_.progress = &progress_;
      jpeg_mem_src(&jpeg_, UnsignedBytes(bytes), bytes.size());
      jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&jpeg_, TRUE);
      has_one_scan_ = jpeg_has_multiple_scans(&jpeg_) == FALSE;
    });
    SetShape(jpeg_.image_height, jpeg_.image_width);
    for (jpeg_saved_marker_ptr next = jpeg_.marker_list; next != nullptr; next = next->next) {
      const std::string_view block(reinterpret_cast<const char*>(next->data), next->data_length);
      if (!block.starts_with("Exif")) continue;
      ReadOrientation(block);
      break;
    }
  }

  StoredPixels Decode(data::ImageShape wanted) override {
    // The library can halve the size at no cost. It stops at twice what is wanted, for quality.
    size_t shrink = 1;
    while (shrink < 8 && shape().height >= 4 * shrink * wanted.height &&
           shape().width >= 4 * shrink * wanted.width) {
      shrink *= 2;
    }
    const bool has_inks = jpeg_.num_components == 4;
    jpeg_.scale_num = 1;
    jpeg_.scale_denom = shrink;
    jpeg_.out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
    Run([&] { jpeg_start_decompress(&jpeg_); });
    StoredPixels pixels{{jpeg_.output_height, jpeg_.output_width, has_inks ? 4U : 3U}};
    pixels.bytes.resize(pixels.shape.values());
    Run([&] {
      while (jpeg_.output_scanline < jpeg_.output_height) {
        uint8_t* row =
            &pixels.bytes[jpeg_.output_scanline * pixels.shape.width * pixels.shape.channels];
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
    });
    if (has_inks) MixInks(pixels);
    return pixels;
  }

 private:
  // Such files store 255 for no ink.
  static void MixInks(StoredPixels& pixels) {
    uint8_t* values = pixels.bytes.data();
    for (size_t pixel = 0; pixel < pixels.bytes.size() / 4; ++pixel) {
      const int black = values[4 * pixel + 3];
      for (size_t i = 0; i < 3; ++i)
        values[3 * pixel + i] = (values[4 * pixel + i] * black + 127) / 255;
    }
    pixels.shape.channels = 3;
    pixels.bytes.resize(pixels.shape.values());
  }

  static JpegDecoder& Of(j_common_ptr jpeg) {
    return *static_cast<JpegDecoder*>(jpeg->client_data);
  }

  [[noreturn]] static void Fail(j_common_ptr jpeg) {
    jpeg->err->format_message(jpeg, Of(jpeg).failure_.data());
    std::longjmp(Of(jpeg).return_, 1);
  }

  // Many cameras and editors leave flaws that lose no pixel, such as stray bytes between parts. So
  // does an end that lacks only its marker.
  static void JudgeWarning(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool is_harmless =
        code == JWRN_EXTRANEOUS_DATA || code == JWRN_NOT_SEQUENTIAL || code == JWRN_JFIF_MAJOR ||
        code == JWRN_ADOBE_XFORM || code == JWRN_BOGUS_PROGRESSION ||
        (code == JWRN_JPEG_EOF && Of(jpeg).has_one_scan_ && Of(jpeg).jpeg_.arith_code == FALSE);
    if (level < 0 && !is_harmless) Fail(jpeg);
  }

  static void LimitScans(j_common_ptr jpeg) {
    if (Of(jpeg).jpeg_.input_scan_number <= kMostJpegScans) return;
    std::snprintf(Of(jpeg).failure_.data(), JMSG_LENGTH_MAX, "it has over %d scans",
                  kMostJpegScans);
    std::longjmp(Of(jpeg).return_, 1);
  }

  // libjpeg fails by a jump back to here, so `calls` must hold nothing that needs a destructor.
  template <typename Calls>
  void Run(const Calls& calls) {
    if (setjmp(return_) != 0) FailDamagedPicture("JPEG", failure_.data());
    calls();
  }

  jpeg_decompress_struct jpeg_ = {};
  jpeg_error_mgr errors_ = {};
  jpeg_progress_mgr progress_ = {};
  // A member of its own, so that it acts also when the constructor throws.
  std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> cleanup_{
      &jpeg_, jpeg_destroy_decompress};
  std::jmp_buf return_ = {};
  std::array<char, JMSG_LENGTH_MAX> failure_ = {};
  bool has_one_scan_ = false;
};

}  // namespace

std::unique_ptr<PictureDecoder> OpenJpeg(std::string_view bytes) {
  return std::make_unique<JpegDecoder>(bytes);
}

}  // namespace neural::io
