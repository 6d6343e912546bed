#include "read/pictures/picture.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "read/pictures/decoders/decoder.h"
#include "read/pictures/resize.h"

namespace neural::io {
namespace {

bool IsOpacity(const data::ImageShape& shape, size_t index) {
  return shape.channels % 2 == 0 && index % shape.channels == shape.channels - 1;
}

void ScaleToBytes(StoredPixels& pixels, std::optional<data::PixelRange> range) {
  const data::PixelRange full{0, pixels.deep_limit};
  pixels.bytes.resize(pixels.deep.size());
  for (size_t i = 0; i < pixels.deep.size(); ++i) {
    const auto [black, white] = range && !IsOpacity(pixels.shape, i) ? *range : full;
    const double level = 256 * (double{pixels.deep[i]} - black) / (double{white} - black);
    pixels.bytes[i] = level > 0 ? static_cast<uint8_t>(std::min(level, 255.0)) : 0;  // NaN too.
  }
  pixels.deep = {};
}

// A white drawing would vanish on white.
int BackgroundFor(const StoredPixels& pixels) {
  constexpr uint8_t kNearlyWhite = 224;
  const size_t channels = pixels.shape.channels;
  int64_t lead_of_white = 0;
  for (size_t at = 0; at < pixels.bytes.size(); at += channels) {
    const uint8_t* pixel = &pixels.bytes[at];
    const int opacity = pixel[channels - 1];
    lead_of_white +=
        *std::min_element(pixel, pixel + channels - 1) >= kNearlyWhite ? opacity : -opacity;
  }
  return lead_of_white > 0 ? 0 : 255;
}

Picture InThreeColours(StoredPixels pixels) {
  const size_t channels = pixels.shape.channels;
  if (channels == 3) return {pixels.shape, std::move(pixels.bytes)};
  const bool has_opacity = channels % 2 == 0;
  const int background = has_opacity ? BackgroundFor(pixels) : 0;
  Picture picture{{pixels.shape.height, pixels.shape.width, 3}};
  picture.pixels.resize(picture.shape.values());
  uint8_t* to = picture.pixels.data();
  for (size_t at = 0; at < pixels.bytes.size(); at += channels) {
    const int opacity = has_opacity ? pixels.bytes[at + channels - 1] : 255;
    for (size_t i = 0; i < 3; ++i) {
      const int value = pixels.bytes[at + (channels < 3 ? 0 : i)];
      *to++ = (value * opacity + background * (255 - opacity) + 127) / 255;
    }
  }
  return picture;
}

}  // namespace

data::ImageShape PictureShape(std::string_view bytes) {
  const auto decoder = OpenPicture(bytes);
  return Orientation::OfExif(decoder->exif_orientation()).Turn(decoder->shape());
}

Picture DecodePicture(std::string_view bytes, data::ImageShape size,
                      std::optional<data::PixelRange> range) {
  const auto decoder = OpenPicture(bytes);
  const Orientation orientation = Orientation::OfExif(decoder->exif_orientation());
  const data::ImageShape as_stored = orientation.Turn(size);
  StoredPixels pixels = decoder->Decode(as_stored);
  if (decoder->is_deep()) ScaleToBytes(pixels, range);
  return orientation.Turn(
      Resize(InThreeColours(std::move(pixels)), as_stored.height, as_stored.width));
}

void PixelRangeFinder::Add(std::string_view bytes) {
  constexpr size_t kSampledValues = 4096;
  const auto decoder = OpenPicture(bytes);
  has_shallow_picture_ = has_shallow_picture_ || !decoder->is_deep();
  if (has_shallow_picture_) return;
  const StoredPixels pixels = decoder->Decode(decoder->shape());
  limit_ = std::max(limit_, pixels.deep_limit);
  // This step shares no factor with the number of channels, so it meets them all.
  const size_t step = pixels.deep.size() / kSampledValues / 6 * 6 + 1;
  for (size_t i = 0; i < pixels.deep.size(); ++i) {
    const float value = pixels.deep[i];
    if (!std::isfinite(value) || IsOpacity(pixels.shape, i)) continue;
    const auto [black, white] = extremes_.value_or(data::PixelRange{value, value});
    extremes_ = {std::min(black, value), std::max(white, value)};
    if (i % step == 0) sample_.push_back(value);
  }
}

std::optional<data::PixelRange> PixelRangeFinder::range() const {
  if (has_shallow_picture_ || sample_.empty() || extremes_->black == extremes_->white)
    return std::nullopt;
  std::vector<float> sorted = sample_;
  std::ranges::sort(sorted);
  const size_t tail = sorted.size() / 1000;
  const data::PixelRange usual{sorted[tail], sorted[sorted.size() - 1 - tail]};
  const auto span = [](data::PixelRange of) { return of.white - of.black; };
  // A few hot or dead pixels must not take the contrast of all others.
  const data::PixelRange used =
      span(usual) > 0 && span(usual) < span(*extremes_) / 4 ? usual : *extremes_;
  if (used.black >= 0 && used.white <= limit_ && span(used) >= limit_ / 2) return std::nullopt;
  return used;
}

}  // namespace neural::io
