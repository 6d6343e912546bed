#include <webp/decode.h>

#include <memory>

#include "neural/core/error.h"
#include "read/pictures/decoders/decoder.h"

namespace neural::io {
namespace {

std::string_view ExifOfWebp(std::string_view bytes) {
  for (size_t at = 12; at + 8 <= bytes.size();) {
    const size_t length = LittleEndianAt(bytes, at + 4, 4);
    if (bytes.substr(at, 4) == "EXIF") return bytes.substr(at + 8, length);
    at += 8 + length + length % 2;
  }
  return {};
}

class WebpDecoder final : public PictureDecoder {
 public:
  explicit WebpDecoder(std::string_view bytes) : bytes_(bytes) {
    WebPBitstreamFeatures features = {};
    if (WebPGetFeatures(UnsignedBytes(bytes), bytes.size(), &features) != VP8_STATUS_OK) {
      FailDamagedPicture("WebP", "its header cannot be read");
    }
    if (features.has_animation != 0) throw Error("the WebP is an animation, not one picture.");
    SetShape(features.height, features.width);
    if (const std::string_view exif = ExifOfWebp(bytes); !exif.empty()) ReadOrientation(exif);
  }

  StoredPixels Decode(data::ImageShape /*wanted*/) override {
    StoredPixels pixels{{shape().height, shape().width, 4}};
    pixels.bytes.resize(pixels.shape.values());
    if (WebPDecodeRGBAInto(UnsignedBytes(bytes_), bytes_.size(), pixels.bytes.data(),
                           pixels.bytes.size(), static_cast<int>(4 * shape().width)) == nullptr) {
      FailDamagedPicture("WebP", "its pixels cannot be read");
    }
    return pixels;
  }

 private:
  std::string_view bytes_;
};

}  // namespace

std::unique_ptr<PictureDecoder> OpenWebp(std::string_view bytes) {
  return std::make_unique<WebpDecoder>(bytes);
}

}  // namespace neural::io
