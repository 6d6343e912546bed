#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <memory>
#include <utility>

#include "neural/core/error.h"
#include "read/pictures/decoders/decoder.h"

namespace neural::io {
namespace {

// Windows' and OS/2's bitmaps.
class BmpDecoder final : public PictureDecoder {
 public:
  explicit BmpDecoder(std::string_view bytes) : bytes_(bytes) {
    const size_t header = At(kFileHeader, 4);
    const bool is_old = header == 12;
    if ((!is_old && header < 40) || kFileHeader + header > bytes.size()) {
      FailDamagedPicture("BMP", "its header cannot be read");
    }
    const int64_t height = is_old ? At(20, 2) : int64_t{static_cast<int32_t>(At(22, 4))};
    SetShape(std::abs(height), At(18, is_old ? 2 : 4));
    is_top_down_ = height < 0;
    bits_ = At(is_old ? 24 : 28, 2);
    packing_ = is_old ? kPlain : At(30, 4);
    palette_ = kFileHeader + header;
    palette_step_ = is_old ? 3 : 4;
    start_ = At(10, 4);
    if (bits_ == 16) masks_ = {0x7C00, 0x3E0, 0x1F, 0};
    if (packing_ == kMasks)
      masks_ = {At(54, 4), At(58, 4), At(62, 4), header >= 56 ? At(66, 4) : 0};
    const bool is_known =
        packing_ == kPlain
            ? std::ranges::count(std::array<size_t, 7>{1, 2, 4, 8, 16, 24, 32}, bits_) > 0
            : (packing_ == kRunsOf8 && bits_ == 8) || (packing_ == kRunsOf4 && bits_ == 4) ||
                  (packing_ == kMasks && (bits_ == 16 || bits_ == 32));
    if (!is_known) throw Error("the BMP is packed in a way that is not read.");
  }

  StoredPixels Decode(data::ImageShape /*wanted*/) override {
    const size_t row_bytes = (shape().width * bits_ + 31) / 32 * 4;
    const bool has_runs = packing_ == kRunsOf8 || packing_ == kRunsOf4;
    // The last row may lack its padding.
    if (!has_runs)
      Need(start_ + (shape().height - 1) * row_bytes + (shape().width * bits_ + 7) / 8);
    pixels_.shape = {shape().height, shape().width, masks_[3] == 0 ? 3U : 4U};
    pixels_.bytes.resize(pixels_.shape.values());
    if (has_runs) ReadRuns();
    for (size_t y = 0; y < shape().height && !has_runs; ++y) {
      for (size_t x = 0; x < shape().width; ++x) Put(y, x, ValueAt(start_ + y * row_bytes, x));
    }
    return std::move(pixels_);
  }

 private:
  static constexpr size_t kFileHeader = 14;
  static constexpr uint32_t kPlain = 0;
  static constexpr uint32_t kRunsOf8 = 1;
  static constexpr uint32_t kRunsOf4 = 2;
  static constexpr uint32_t kMasks = 3;

  uint32_t At(size_t at, size_t length) const { return LittleEndianAt(bytes_, at, length); }

  void Need(size_t end) const {
    if (end > bytes_.size()) FailDamagedPicture("BMP", "it ends too soon");
  }

  // Values of under a byte fill it from the top.
  uint32_t ValueAt(size_t start, size_t index) const {
    if (bits_ >= 8) return At(start + index * (bits_ / 8), bits_ / 8);
    const size_t bit = index * bits_;
    return (At(start + bit / 8, 1) >> (8 - bits_ - bit % 8)) & ((1U << bits_) - 1);
  }

  void Put(size_t y, size_t x, uint32_t value) {
    const auto [height, width, channels] = pixels_.shape;
    if (y >= height || x >= width) return;
    if (bits_ <= 8) value = At(palette_ + value * palette_step_, 3);
    uint8_t* pixel = &pixels_.bytes[((is_top_down_ ? y : height - 1 - y) * width + x) * channels];
    for (size_t i = 0; i < channels; ++i) {
      if (masks_[i] == 0) continue;
      const int shift = std::countr_zero(masks_[i]);
      pixel[i] = uint64_t{(value & masks_[i]) >> shift} * 255 / (masks_[i] >> shift);
    }
  }

  // Pairs of a count and a value. After a count of 0 comes the end of a row (0), that of the
  // picture (1), a jump (2), or the number of values that are spelt out.
  void ReadRuns() {
    for (size_t at = start_, y = 0, x = 0; y < shape().height;) {
      Need(at + 2);
      const size_t count = At(at, 1);
      const size_t code = At(at + 1, 1);
      at += 2;
      if (count > 0) {
        for (size_t i = 0; i < count; ++i) Put(y, x++, ValueAt(at - 1, i % (8 / bits_)));
      } else if (code == 0) {
        x = 0;
        ++y;
      } else if (code == 1) {
        return;
      } else if (code == 2) {
        x += At(at, 1);
        y += At(at + 1, 1);
        at += 2;
      } else {
        for (size_t i = 0; i < code; ++i) Put(y, x++, ValueAt(at, i));
        at += (code * bits_ + 15) / 16 * 2;
      }
    }
  }

  std::string_view bytes_;
  bool is_top_down_ = false;
  size_t bits_ = 0;  // Of a pixel.
  uint32_t packing_ = kPlain;
  size_t palette_ = 0;
  size_t palette_step_ = 4;
  size_t start_ = 0;                                             // Of the pixels.
  std::array<uint32_t, 4> masks_ = {0xFF0000, 0xFF00, 0xFF, 0};  // Red, green, blue and opacity.
  StoredPixels pixels_;
};

}  // namespace

std::unique_ptr<PictureDecoder> OpenBmp(std::string_view bytes) {
  return std::make_unique<BmpDecoder>(bytes);
}

}  // namespace neural::io
