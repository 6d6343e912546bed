#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/pictures/decoders/decoder.h"

namespace neural::io {
namespace {

// The file as libtiff reads it, and the first fault that it reports.
struct TiffInMemory {
  std::string_view bytes;
  toff_t position = 0;
  std::string failure;

  static TiffInMemory& Of(void* handle) { return *static_cast<TiffInMemory*>(handle); }

  static tmsize_t Read(thandle_t handle, void* out, tmsize_t count) {
    TiffInMemory& file = Of(handle);
    if (file.position >= file.bytes.size()) return 0;
    const size_t copied = file.bytes.copy(static_cast<char*>(out), count, file.position);
    file.position += copied;
    return static_cast<tmsize_t>(copied);
  }
  static toff_t Seek(thandle_t handle, toff_t offset, int from) {
    TiffInMemory& file = Of(handle);
    return file.position =
               offset + (from == SEEK_SET ? 0 : (from == SEEK_CUR ? file.position : Size(handle)));
  }
  static toff_t Size(thandle_t handle) { return Of(handle).bytes.size(); }
  static int Close(thandle_t /*handle*/) { return 0; }

  [[gnu::format(printf, 4, 0)]] static int NoteFault(TIFF* /*tiff*/, void* handle,
                                                     const char* /*part*/, const char* format,
                                                     va_list arguments) {
    std::array<char, 200> text = {};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (Of(handle).failure.empty()) Of(handle).failure = text.data();
    return 1;
  }
  static int Ignore(TIFF* /*tiff*/, void* /*handle*/, const char* /*part*/, const char* /*format*/,
                    va_list /*arguments*/) {
    return 1;
  }
};

template <typename T>
float TiffValue(const uint8_t* values, size_t index) {
  T value;
  std::memcpy(&value, values + index * sizeof(T), sizeof(T));
  return static_cast<float>(std::clamp<double>(value, -1e38, 1e38));
}

class TiffDecoder final : public PictureDecoder {
 public:
  explicit TiffDecoder(std::string_view bytes) : file_{bytes} {
    const auto options = OwnOrThrow(TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), TiffInMemory::NoteFault, &file_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), TiffInMemory::Ignore, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kLargestBlock);
    tiff_.reset(TIFFClientOpenExt("TIFF", "rm", &file_, TiffInMemory::Read, TiffInMemory::Read,
                                  TiffInMemory::Seek, TiffInMemory::Close, TiffInMemory::Size,
                                  nullptr, nullptr, options.get()));
    if (!tiff_) Fail();
    RefuseSecondPage();
    SetShape(Field<uint32_t>(TIFFTAG_IMAGELENGTH), Field<uint32_t>(TIFFTAG_IMAGEWIDTH));
    exif_orientation_ = Field<uint16_t>(TIFFTAG_ORIENTATION);
    is_deep_ = Field<uint16_t>(TIFFTAG_BITSPERSAMPLE) > 8;
    // A tile may be larger than its picture, but not so that a small file takes much memory.
    const size_t block =
        TIFFIsTiled(tiff_.get()) != 0 ? TIFFTileSize64(tiff_.get()) : TIFFStripSize64(tiff_.get());
    if (block == 0 ||
        block > std::min<size_t>(kLargestBlock, 16 * shape().values() + (64U << 20U))) {
      FailDamagedPicture("TIFF", "its strips or tiles do not fit its size");
    }
    file_.failure.clear();
  }

  StoredPixels Decode(data::ImageShape /*wanted*/) override {
    return is_deep_ ? DecodeDeep() : DecodeBytes();
  }

 private:
  static constexpr tmsize_t kLargestBlock = 8 * kMostPicturePixels;
  using ValueReader = float (*)(const uint8_t*, size_t);

  template <typename T>
  T Field(uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  [[noreturn]] void Fail() const {
    throw Error("the TIFF is damaged, or of a kind that is not read (" + Printable(file_.failure) +
                ").");
  }

  // Smaller copies of the picture may follow it.
  void RefuseSecondPage() const {
    if (TIFFLastDirectory(tiff_.get()) != 0) return;
    if (TIFFReadDirectory(tiff_.get()) != 0 &&
        (Field<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
      throw Error("the TIFF has several pages.",
                  "Save each as a file, or leave it out with --skip-invalid.", "skip-invalid");
    }
    if (TIFFSetDirectory(tiff_.get(), 0) == 0) Fail();
  }

  StoredPixels DecodeBytes() const {
    std::vector<uint32_t> colours(shape().height * shape().width);
    // Asked for the file's own orientation, the library turns nothing.
    if (TIFFReadRGBAImageOriented(tiff_.get(), shape().width, shape().height, colours.data(),
                                  exif_orientation_, 1) == 0) {
      Fail();
    }
    StoredPixels pixels{{shape().height, shape().width, 4}};
    pixels.bytes.reserve(pixels.shape.values());
    for (const uint32_t colour : colours) {
      // It has multiplied the colours by the opacity.
      const uint32_t opacity = TIFFGetA(colour);
      for (const uint32_t value : {TIFFGetR(colour), TIFFGetG(colour), TIFFGetB(colour)}) {
        pixels.bytes.push_back(std::min((255 * value + opacity / 2) / std::max(opacity, 1U), 255U));
      }
      pixels.bytes.push_back(opacity);
    }
    return pixels;
  }

  ValueReader ReaderOfValues() const {
    const auto bits = Field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = Field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_UINT && bits == 16) return TiffValue<uint16_t>;
    if (format == SAMPLEFORMAT_UINT && bits == 32) return TiffValue<uint32_t>;
    if (format == SAMPLEFORMAT_INT && bits == 16) return TiffValue<int16_t>;
    if (format == SAMPLEFORMAT_INT && bits == 32) return TiffValue<int32_t>;
    if (format == SAMPLEFORMAT_IEEEFP && bits == 32) return TiffValue<float>;
    if (format == SAMPLEFORMAT_IEEEFP && bits == 64) return TiffValue<double>;
    throw Error("the TIFF has values of " + std::to_string(bits) + " bits, which are not read.");
  }

  // The library's own conversion would cut these to 8 bits.
  StoredPixels DecodeDeep() const {
    const auto colours = Field<uint16_t>(TIFFTAG_PHOTOMETRIC);
    const size_t channels = Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const bool is_grey = colours == PHOTOMETRIC_MINISBLACK || colours == PHOTOMETRIC_MINISWHITE;
    if (!(is_grey && channels == 1) &&
        !(colours == PHOTOMETRIC_RGB && (channels == 3 || channels == 4))) {
      throw Error("the TIFF is neither grey, nor red, green and blue.");
    }
    const ValueReader read = ReaderOfValues();
    StoredPixels pixels{{shape().height, shape().width, channels}};
    pixels.deep_limit = Field<uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP ? 1 : 65'536;
    pixels.deep.resize(pixels.shape.values());
    const size_t planes =
        Field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? channels : 1;
    for (size_t plane = 0; plane < planes; ++plane)
      ReadPlane(plane, channels / planes, read, pixels);
    if (colours != PHOTOMETRIC_MINISWHITE) return pixels;
    const float white = pixels.deep_limit == 1 ? 1 : pixels.deep_limit - 1;
    for (float& value : pixels.deep) value = white - value;
    return pixels;
  }

  // A strip is read as a tile that is as wide as the picture.
  void ReadPlane(size_t plane, size_t its_channels, ValueReader read, StoredPixels& pixels) const {
    TIFF* tiff = tiff_.get();
    const auto [height, width, channels] = pixels.shape;
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const size_t across = is_tiled ? Field<uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const size_t down = Field<uint32_t>(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    if (across == 0 || down == 0) Fail();
    const size_t value_bytes = Field<uint16_t>(TIFFTAG_BITSPERSAMPLE) / 8;
    std::vector<uint8_t> tile(is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
    for (size_t top = 0; top < height; top += down) {
      for (size_t left = 0; left < width; left += across) {
        const size_t rows = std::min(down, height - top);
        const tmsize_t size = is_tiled
                                  ? TIFFReadTile(tiff, tile.data(), left, top, 0, plane)
                                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                                         tile.data(), std::ssize(tile));
        if (size < static_cast<tmsize_t>(rows * across * its_channels * value_bytes)) Fail();
        for (size_t y = 0; y < rows; ++y) {
          float* to = &pixels.deep[((top + y) * width + left) * channels + plane];
          for (size_t i = 0; i < std::min(across, width - left) * its_channels; ++i) {
            to[i * (channels / its_channels)] = read(tile.data(), y * across * its_channels + i);
          }
        }
      }
    }
  }

  TiffInMemory file_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace

std::unique_ptr<PictureDecoder> OpenTiff(std::string_view bytes) {
  return std::make_unique<TiffDecoder>(bytes);
}

}  // namespace neural::io
