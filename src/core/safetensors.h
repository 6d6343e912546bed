#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/tensor.h"

// The safetensors container: the length of a JSON header as 8 little-endian bytes, that header, and
// the tensors' bytes. Our files hold float32 tensors alone.
namespace neural::formats {

using Metadata = std::map<std::string, std::string>;

struct NamedTensor {
  std::string name;
  Tensor::Shape shape;
  std::span<const float> values;
};

std::string WriteSafetensors(const Metadata& metadata, std::span<const NamedTensor> tensors);

// What SafetensorsReader::Checksum gives for a file of these.
uint64_t ChecksumOf(std::span<const NamedTensor> tensors);

// Goes by the first 9 bytes.
bool BeginsLikeSafetensors(std::string_view bytes);

// Where the tensors begin, in a file that begins like safetensors.
size_t SafetensorsHeaderEnd(std::string_view bytes);

// A checked view of a file's bytes, which must outlive it. Errors give the cause but not the file.
class SafetensorsReader {
 public:
  struct Entry {
    std::string type;
    Tensor::Shape shape;
    size_t begin = 0;  // From where the header ends.
    size_t end = 0;
  };

  explicit SafetensorsReader(std::string_view bytes) : SafetensorsReader(bytes, bytes.size()) {}

  // Of a file of `file_bytes` of which `bytes` is only the start. Tensors cannot be read then.
  SafetensorsReader(std::string_view bytes, size_t file_bytes);

  // Checks a file of `file_bytes` by its start, which holds all that it has of the header.
  static Metadata CheckHeader(std::string_view start, size_t file_bytes) {
    return SafetensorsReader(start, file_bytes).metadata_;
  }

  const Metadata& metadata() const { return metadata_; }
  const std::map<std::string, Entry>& entries() const { return entries_; }

  // Throws Error unless the file holds this tensor, in float32 and in this shape.
  void Check(const std::string& name, const Tensor::Shape& shape) const;

  // Of all tensors' names and bytes, whatever their order in the file.
  uint64_t Checksum() const;

  // Throws Error also for a value that is not finite.
  Tensor Read(const std::string& name, const Tensor::Shape& shape) const;

 private:
  void ParseHeader(std::string_view header);
  void CheckEntriesFill(size_t data_bytes) const;

  Metadata metadata_;
  std::map<std::string, Entry> entries_;
  std::string_view data_;
};

}  // namespace neural::formats
