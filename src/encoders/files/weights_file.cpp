#include "encoders/files/weights_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>

#include "core/stored_errors.h"

namespace neural::encoders {
namespace {

float FromFloat16(uint16_t bits) {
  const bool is_finite = (bits & 0x7C00U) != 0x7C00U;
  const float size = is_finite ? std::bit_cast<float>((bits & 0x7FFFU) << 13U) * 0x1p112F : NAN;
  return (bits & 0x8000U) != 0 ? -size : size;
}

float FromBrainFloat16(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16U); }

// The first BERT models call a layer norm's weight and bias gamma and beta.
std::string OlderName(const std::string& name) {
  return name.substr(0, name.rfind('.')) + (name.ends_with(".weight") ? ".gamma" : ".beta");
}

}  // namespace

WeightsFile::WeightsFile(const std::string& path, std::string prefix)
    : file_(path), prefix_(std::move(prefix)), header_(std::min<size_t>(bytes(), 64), 0) {
  ReadBytes(0, header_);
  if (header_.starts_with("version https://git-lfs")) {
    throw Error("it only points to the weights.", "Run `git lfs pull` in its folder.");
  }
  if (formats::BeginsLikeSafetensors(header_)) {
    header_.resize(std::min(bytes(), formats::SafetensorsHeaderEnd(header_)));
    ReadBytes(0, header_);
  }
  reader_.emplace(header_, bytes());
}

WeightsFile::Place WeightsFile::Locate(const std::string& name, const Tensor::Shape& shape) const {
  const auto& entries = reader_->entries();
  for (const std::string& key :
       {name, prefix_ + name, OlderName(name), prefix_ + OlderName(name)}) {
    if (!entries.contains(key)) continue;
    const auto& [type, stored_shape, begin, end] = entries.at(key);
    if (type != "F32" && type != "F16" && type != "BF16") {
      throw Error(
          fmt::format("{} has the type {}, not F32, F16 or BF16.", Quoted(key), Quoted(type)));
    }
    if (stored_shape != shape) {
      throw Error(fmt::format("{} does not have the shape {}, which config.json implies.",
                              Quoted(key), shape));
    }
    const size_t value_bytes = type == "F32" ? 4 : 2;
    if (end - begin !=
        std::accumulate(shape.begin(), shape.end(), value_bytes, std::multiplies())) {
      throw Damaged(Quoted(key) + " has too many or too few bytes for its shape");
    }
    using enum Place::Type;
    return {header_.size() + begin, type == "F32"   ? kFloat32
                                    : type == "F16" ? kFloat16
                                                    : kBrainFloat16};
  }
  throw Error(fmt::format("it lacks the tensor {}.", Quoted(name)));
}

std::vector<float> WeightsFile::Read(const std::string& name, const Tensor::Shape& shape) const {
  const Place place = Locate(name, shape);
  std::vector<float> values(
      std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies()));
  Read(place, 0, values);
  return values;
}

void WeightsFile::Read(Place place, size_t first, std::span<float> out) const {
  if (place.type == Place::Type::kFloat32) {
    ReadBytes(place.offset + first * 4, {reinterpret_cast<char*>(out.data()), out.size() * 4});
  } else {
    std::vector<uint16_t> halves(out.size());
    ReadBytes(place.offset + first * 2, {reinterpret_cast<char*>(halves.data()), out.size() * 2});
    std::ranges::transform(halves, out.begin(),
                           place.type == Place::Type::kFloat16 ? FromFloat16 : FromBrainFloat16);
  }
  unsigned faults = 0;
  for (const float value : out) faults |= static_cast<unsigned>(!std::isfinite(value));
  if (faults != 0) throw Error("a weight of the encoder is a NaN or an infinity.");
}

void WeightsFile::ReadBytes(size_t offset, std::span<char> out) const {
  while (!out.empty()) {
    const size_t count = file_.ReadAt(offset, out);
    if (count == 0) throw Error(file_.name() + " has shrunk since it was opened.");
    offset += count;
    out = out.subspan(count);
  }
}

}  // namespace neural::encoders
