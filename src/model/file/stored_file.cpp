#include "model/file/stored_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

#include "core/text.h"
#include "core/whole_number.h"

namespace neural::formats {
namespace {

constexpr std::string_view kKindPrefix = "neural-";

Tensor::Shape StoredShape(std::string_view name, PanelView<const float> values) {
  const bool is_weight = name.find("weight") != std::string_view::npos;
  if (values.rows() == 1 && !is_weight) return {values.columns()};
  return {values.rows(), values.columns()};
}

const std::string& MetadataAt(const SafetensorsReader& file, const std::string& key) {
  const auto found = file.metadata().find(key);
  if (found == file.metadata().end()) throw Damaged("its metadata lack " + Quoted(key));
  return found->second;
}

std::string ChecksumText(uint64_t checksum) { return fmt::format("{:016x}", checksum); }

std::string KindName(const Metadata& metadata) {
  const auto format = metadata.find("format");
  if (format == metadata.end() || !format->second.starts_with(kKindPrefix)) {
    throw Error("a safetensors file from another program, not one of neural.");
  }
  return format->second.substr(kKindPrefix.size());
}

}  // namespace

void StoredFileWriter::Add(std::string name, PanelView<const float> values) {
  const Tensor& copy = copies_.emplace_back(values.ToTensor());
  Tensor::Shape shape = StoredShape(name, values);
  tensors_.push_back({std::move(name), std::move(shape), copy.values()});
}

std::string StoredFileWriter::Finish(FileKind kind, const std::string& description) const {
  return WriteSafetensors({{"format", std::string(kKindPrefix) + kind.name},
                           {"format_version", std::to_string(kind.version)},
                           {"description", description},
                           {"checksum", ChecksumText(ChecksumOf(tensors_))}},
                          tensors_);
}

const std::string& DescriptionOf(const SafetensorsReader& file, FileKind kind) {
  if (const std::string found = KindName(file.metadata()); found != kind.name) {
    throw Error(fmt::format("this is a {}, not a {}.", Printable(found.substr(0, 20)), kind.name));
  }
  const std::string& text = MetadataAt(file, "format_version");
  const int version = WholeTextAsInteger<int>(text).value_or(0);
  if (version < 1) {
    throw Damaged("its format version is " + Quoted(text));
  }
  if (version > kind.version) {
    throw Error(fmt::format("the {} has format version {}, newer than the {} that is read here.",
                            kind.name, version, kind.version),
                "Update neural.");
  }
  return MetadataAt(file, "description");
}

void CheckChecksum(const SafetensorsReader& file) {
  const auto stored = file.metadata().find("checksum");
  if (stored == file.metadata().end() || stored->second == ChecksumText(file.Checksum())) return;
  throw Error(
      "the file is damaged: its weights do not fit their checksum.",
      "Copy it again. If they were changed on purpose, delete \"checksum\" from its metadata.");
}

void ReadMatrix(const SafetensorsReader& file, const std::string& name, PanelView<float> out) {
  const Tensor tensor = file.Read(name, StoredShape(name, out));
  out.Assign({tensor.values().data(), out.rows(), out.columns()});
}

std::string ReadStoredBytes(const std::string& path) {
  const auto fail = [] { return Error(fmt::format("cannot read: {}.", std::strerror(errno))); };
  const auto close = [](FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  if (!file) throw fail();
  constexpr size_t kPiece = size_t{1} << 18U;
  std::string bytes;
  const auto read_up_to = [&](size_t size) {
    while (bytes.size() < size && std::feof(file.get()) == 0) {
      const size_t held = bytes.size();
      bytes.resize(held + kPiece);
      bytes.resize(held + std::fread(bytes.data() + held, 1, kPiece, file.get()));
      if (std::ferror(file.get()) != 0) throw fail();
    }
  };
  read_up_to(kPiece);
  if (!BeginsLikeSafetensors(bytes)) return bytes;
  read_up_to(SafetensorsHeaderEnd(bytes));
  // Another program's model may be larger than our memory, so its header has to tell.
  std::error_code no_size;
  const size_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > bytes.size()) {
    KindName(SafetensorsReader::CheckHeader(bytes, size));
    bytes.reserve(size + kPiece);
  }
  read_up_to(bytes.max_size());
  return bytes;
}

}  // namespace neural::formats
