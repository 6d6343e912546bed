#include "core/safetensors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/hash.h"
#include "core/stored_json.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::formats {
namespace {

static_assert(std::endian::native == std::endian::little, "Values are copied as they lie.");

constexpr size_t kLengthBytes = sizeof(uint64_t);
constexpr size_t kLongestHeader = 100'000'000;  // The format's own limit.
constexpr const char* kMetadataKey = "__metadata__";

uint64_t HeaderLength(std::string_view bytes) {
  uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  return length;
}

Error CutShort(size_t needed, size_t held, std::string_view part) {
  return Error(fmt::format("the file is truncated: {} {} bytes, but only {} are there.", part,
                           needed, held));
}

}  // namespace

std::string WriteSafetensors(const Metadata& metadata, std::span<const NamedTensor> tensors) {
  Json header = {{kMetadataKey, metadata}};
  size_t data_bytes = 0;
  for (const NamedTensor& tensor : tensors) {
    const size_t begin = std::exchange(data_bytes, data_bytes + tensor.values.size_bytes());
    header[tensor.name] = {
        {"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data_bytes}}};
  }
  std::string text = DumpJson(header);
  // Padding aligns the tensors, for readers that map the file.
  text.resize((text.size() + 7) / 8 * 8, ' ');
  if (text.size() > kLongestHeader) throw Error("The names in the model take over 100 MB.");

  const uint64_t length = text.size();
  std::string bytes(reinterpret_cast<const char*>(&length), kLengthBytes);
  bytes.reserve(kLengthBytes + length + data_bytes);
  bytes += text;
  for (const NamedTensor& tensor : tensors) {
    bytes.append(reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size_bytes());
  }
  return bytes;
}

uint64_t ChecksumOf(std::span<const NamedTensor> tensors) {
  uint64_t sum = 0;
  for (const NamedTensor& tensor : tensors) {
    const auto* bytes = reinterpret_cast<const char*>(tensor.values.data());
    sum += HashBytes({bytes, tensor.values.size_bytes()}, HashBytes(tensor.name));
  }
  return sum;
}

uint64_t SafetensorsReader::Checksum() const {
  uint64_t sum = 0;
  for (const auto& [name, entry] : entries_) {
    sum += HashBytes(data_.substr(entry.begin, entry.end - entry.begin), HashBytes(name));
  }
  return sum;
}

bool BeginsLikeSafetensors(std::string_view bytes) {
  return bytes.size() > kLengthBytes && bytes[kLengthBytes] == '{' &&
         HeaderLength(bytes) <= kLongestHeader;
}

size_t SafetensorsHeaderEnd(std::string_view bytes) { return kLengthBytes + HeaderLength(bytes); }

SafetensorsReader::SafetensorsReader(std::string_view bytes, size_t file_bytes) {
  if (bytes.size() <= kLengthBytes) {
    throw Error(fmt::format("the file is truncated or not a safetensors file: it has {} bytes.",
                            bytes.size()));
  }
  if (bytes.substr(kLengthBytes).starts_with("{\"") && HeaderLength(bytes) > kLongestHeader) {
    throw Error("its header claims over 100 MB, which is the limit.");
  }
  if (!BeginsLikeSafetensors(bytes)) throw Error("not a safetensors file.");
  const uint64_t length = HeaderLength(bytes);
  bytes.remove_prefix(kLengthBytes);
  if (length > bytes.size()) throw CutShort(length, bytes.size(), "its header takes");
  data_ = bytes.substr(length);
  ParseHeader(bytes.substr(0, length));
  CheckEntriesFill(file_bytes - kLengthBytes - length);
}

void SafetensorsReader::ParseHeader(std::string_view header) {
  ReadJson(header, "header", [this](const Json& entries) {
    for (const auto& [name, entry] : entries.items()) {
      if (name == kMetadataKey) {
        if (!entry.is_null()) entry.get_to(metadata_);
        continue;
      }
      const Json& offsets = ArrayAt(entry, "data_offsets");
      if (offsets.size() != 2) throw Damaged(Quoted(name) + " does not have two offsets");
      Entry& parsed = entries_[name];
      entry.at("dtype").get_to(parsed.type);
      for (const Json& length : ArrayAt(entry, "shape")) parsed.shape.push_back(AsCount(length));
      parsed.begin = AsCount(offsets[0]);
      parsed.end = AsCount(offsets[1]);
    }
  });
}

// The format allows no gap and no overlap, so that a file cannot be something else as well.
void SafetensorsReader::CheckEntriesFill(size_t data_bytes) const {
  std::vector<std::pair<size_t, size_t>> ranges;
  ranges.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) ranges.emplace_back(entry.begin, entry.end);
  std::ranges::sort(ranges);
  size_t filled = 0;
  for (const auto& [begin, end] : ranges) {
    if (begin != filled || end < begin) throw Damaged("its tensors overlap or leave a gap");
    filled = end;
  }
  if (filled > data_bytes) throw CutShort(filled, data_bytes, "its tensors take");
  if (filled < data_bytes) throw Damaged("bytes follow its last tensor");
}

void SafetensorsReader::Check(const std::string& name, const Tensor::Shape& shape) const {
  if (!entries_.contains(name)) throw Damaged("it lacks the tensor " + Quoted(name));
  const Entry& entry = entries_.at(name);
  if (entry.type != "F32") {
    throw Damaged(fmt::format("{} has the type {}, not F32", Quoted(name), Quoted(entry.type)));
  }
  if (entry.shape != shape) {
    throw Damaged(fmt::format("{} does not have the shape {}", Quoted(name), shape));
  }
  size_t bytes = sizeof(float);
  bool overflows = false;
  for (const size_t length : shape) overflows |= __builtin_mul_overflow(bytes, length, &bytes);
  if (overflows || bytes != entry.end - entry.begin || bytes == 0) {
    throw Damaged(fmt::format("{} has {} bytes, which do not fit its shape", Quoted(name),
                              entry.end - entry.begin));
  }
}

Tensor SafetensorsReader::Read(const std::string& name, const Tensor::Shape& shape) const {
  Check(name, shape);
  Tensor tensor(shape);
  const std::span<float> values = tensor.values();
  std::memcpy(values.data(), data_.data() + entries_.at(name).begin, values.size_bytes());
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw Damaged(Quoted(name) + " holds a NaN or an infinity");
  }
  return tensor;
}

}  // namespace neural::formats
