#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/os/input_file.h"
#include "core/safetensors.h"

namespace neural::encoders {

// The makers' safetensors file. Tensors stay on the disk until they are asked for, so a table of
// 250,000 words takes no memory. Errors give the cause but not the file.
class WeightsFile {
 public:
  // Where a tensor lies.
  struct Place {
    size_t offset = 0;
    enum class Type { kFloat32, kFloat16, kBrainFloat16 } type = Type::kFloat32;
  };

  // A model that was saved with a head has `prefix` before each name.
  WeightsFile(const std::string& path, std::string prefix);

  size_t bytes() const { return file_.size().value_or(0); }

  // Both throw Error unless the file has the tensor, in this shape.
  Place Locate(const std::string& name, const Tensor::Shape& shape) const;
  std::vector<float> Read(const std::string& name, const Tensor::Shape& shape) const;

  // The values from number `first` on. Safe from many threads at once.
  void Read(Place place, size_t first, std::span<float> out) const;

 private:
  void ReadBytes(size_t offset, std::span<char> out) const;

  InputFile file_;
  std::string prefix_;
  std::string header_;
  std::optional<formats::SafetensorsReader> reader_;
};

}  // namespace neural::encoders
