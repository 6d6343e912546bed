#include "model/file/checkpoint.h"

#include "core/stored_json.h"
#include "model/file/stored_file.h"

namespace neural::formats {
namespace {

constexpr FileKind kCheckpointKind = {"checkpoint", 2};

}  // namespace

std::string SerializeCheckpoint(const RunRecord& record,
                                std::span<const nn::NamedMatrix<float>> state, int version) {
  StoredFileWriter file;
  for (const auto& [name, values] : state) file.Add(name, values);
  const Json description = {
      {"settings", record.settings}, {"simd", record.simd}, {"epochs", record.epochs}};
  return file.Finish({kCheckpointKind.name, version}, DumpJson(description));
}

CheckpointReader::CheckpointReader(std::string_view bytes) : file_(bytes) {
  ReadJson(DescriptionOf(file_, kCheckpointKind), "description", [this](const Json& stored) {
    stored.at("settings").get_to(record_.settings);
    stored.at("simd").get_to(record_.simd);
    stored.at("epochs").get_to(record_.epochs);
  });
}

void CheckpointReader::Restore(std::span<const nn::NamedMatrix<float>> state) const {
  for (const auto& [name, values] : state) ReadMatrix(file_, name, values);
  CheckChecksum(file_);
}

}  // namespace neural::formats
