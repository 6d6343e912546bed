#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include "neural/data/dataset.h"

// One decoder for each format of picture. Errors give the cause but not the file.
namespace neural::io {

// A file that claims more is refused before any memory is taken for it.
inline constexpr size_t kMostPicturePixels = 120'000'000;

// Row by row, as the file stores them. The channels are grey, or red, green and blue, and then
// maybe the opacity.
struct StoredPixels {
  data::ImageShape shape;
  std::vector<uint8_t> bytes;
  std::vector<float> deep;  // In place of `bytes`, where a value has more than 8 bits.
  float deep_limit = 1;     // Where their full range ends: 65,536 for 16 bits, and 1 for floats.
};

// Its making reads only the header. The file's bytes must outlive it.
class PictureDecoder {
 public:
  PictureDecoder() = default;
  virtual ~PictureDecoder() = default;
  PictureDecoder(const PictureDecoder&) = delete;
  PictureDecoder& operator=(const PictureDecoder&) = delete;

  data::ImageShape shape() const { return shape_; }
  int exif_orientation() const { return exif_orientation_; }
  bool is_deep() const { return is_deep_; }

  // Call it once. It may give fewer pixels than shape(), but at least twice those `wanted`.
  virtual StoredPixels Decode(data::ImageShape wanted) = 0;

 protected:
  // Throws Error for no pixels, or more than the limit.
  void SetShape(size_t height, size_t width);
  // From an Exif block, with or without its heading.
  void ReadOrientation(std::string_view exif);

  int exif_orientation_ = 1;
  bool is_deep_ = false;

 private:
  data::ImageShape shape_;
};

std::unique_ptr<PictureDecoder> OpenJpeg(std::string_view bytes);
std::unique_ptr<PictureDecoder> OpenPng(std::string_view bytes);
std::unique_ptr<PictureDecoder> OpenWebp(std::string_view bytes);
std::unique_ptr<PictureDecoder> OpenBmp(std::string_view bytes);
std::unique_ptr<PictureDecoder> OpenTiff(std::string_view bytes);

// Tells the format by the content.
std::unique_ptr<PictureDecoder> OpenPicture(std::string_view bytes);

[[noreturn]] void FailDamagedPicture(std::string_view format, std::string_view cause);

// Bytes past the end count as 0.
uint32_t LittleEndianAt(std::string_view bytes, size_t at, size_t length);

inline const unsigned char* UnsignedBytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

template <typename T, typename Free>
std::unique_ptr<T, Free> OwnOrThrow(T* made, Free free) {
  if (made == nullptr) throw std::bad_alloc();
  return {made, free};
}

}  // namespace neural::io
