#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/safetensors.h"
#include "core/stored_errors.h"
#include "neural/core/panel_view.h"

// What model and checkpoint files share: a safetensors file whose metadata give its kind, the
// version of that kind, and a description in JSON.
namespace neural::formats {

struct FileKind {
  const char* name;  // "model" or "checkpoint".
  int version;       // The newest, which is the one that is written.
};

class StoredFileWriter {
 public:
  // Copies the values. A bias, which has one row, is stored with one dimension.
  void Add(std::string name, PanelView<const float> values);
  std::string Finish(FileKind kind, const std::string& description) const;

 private:
  std::deque<Tensor> copies_;
  std::vector<NamedTensor> tensors_;
};

// Throws Error for a file of another kind or of a newer version.
const std::string& DescriptionOf(const SafetensorsReader& file, FileKind kind);

// Throws Error where the tensors have changed since they were written. Older files cannot tell.
// Call it last, since any other fault has a more telling message.
void CheckChecksum(const SafetensorsReader& file);

// Fills `out` from the tensor that StoredFileWriter::Add made of a matrix of its size.
void ReadMatrix(const SafetensorsReader& file, const std::string& name, PanelView<float> out);

// Throws Error, without the path. A file that cannot be one of ours is read only in part.
std::string ReadStoredBytes(const std::string& path);

}  // namespace neural::formats
