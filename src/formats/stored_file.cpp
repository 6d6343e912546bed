#include "formats/stored_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "formats/damaged.h"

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

}  // namespace

void StoredFileWriter::Add(std::string name, PanelView<const float> values) {
  const Tensor& copy = copies_.emplace_back(values.ToTensor());
  Tensor::Shape shape = StoredShape(name, values);
  tensors_.push_back({std::move(name), std::move(shape), copy.values()});
}

std::string StoredFileWriter::Finish(FileKind kind, const std::string& description) const {
  return WriteSafetensors({{"format", std::string(kKindPrefix) + kind.name},
                           {"format_version", std::to_string(kind.version)},
                           {"description", description}},
                          tensors_);
}

const std::string& DescriptionOf(const SafetensorsReader& file, FileKind kind) {
  const auto format = file.metadata().find("format");
  if (format == file.metadata().end() || !format->second.starts_with(kKindPrefix)) {
    throw Error(
        fmt::format("a safetensors file from another program, not a {} of neural.", kind.name));
  }
  if (const std::string found = format->second.substr(kKindPrefix.size()); found != kind.name) {
    throw Error(fmt::format("this is a {}, not a {}.", Printable(found.substr(0, 20)), kind.name));
  }
  const std::string& text = MetadataAt(file, "format_version");
  int version = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, version).ptr != end || version < 1) {
    throw Damaged("its format version is " + Quoted(text));
  }
  if (version > kind.version) {
    throw Error(fmt::format("the {} has format version {}, newer than the {} that is read here.",
                            kind.name, version, kind.version),
                "Update neural.");
  }
  return MetadataAt(file, "description");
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
  do {
    const size_t held = bytes.size();
    bytes.resize(held + kPiece);
    bytes.resize(held + std::fread(bytes.data() + held, 1, kPiece, file.get()));
    if (std::ferror(file.get()) != 0) throw fail();
  } while (std::feof(file.get()) == 0 && BeginsLikeSafetensors(bytes));
  return bytes;
}

}  // namespace neural::formats
