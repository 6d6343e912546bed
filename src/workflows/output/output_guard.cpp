#include "workflows/output/output_guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <utility>

#include "core/os/atomic_file.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/files/part_files.h"

namespace neural::workflows {
namespace {

// Any other ending, such as .txt or .log, says no format.
constexpr std::string_view kEndingsOfFormats =
    ".csv .tsv .tab .json .jsonl .ndjson .parquet .pq .feather .arrow .ipc .orc .avro .xlsx .xlsm "
    ".xlsb .xls .ods .npy .npz .h5 .hdf5 .db .sqlite .duckdb .sql .xml .yaml .yml .toml .html .htm "
    ".md .pdf .docx .svg .png .jpg .jpeg .gif .webp .bmp .tif .tiff .eps .onnx .safetensors .pt "
    ".pth .pkl .pickle .joblib .keras .gz .zst .zip .bz2 .xz .lz4 .7z .tar .tgz";

bool ListsEnding(std::string_view endings, const std::string& ending) {
  return !ending.empty() && (std::string(endings) + ' ').find(ending + ' ') != std::string::npos;
}

void CheckNameSaysFormat(const std::string& path, const OutputKind& kind) {
  const std::string ending = Lowercase(std::filesystem::path(path).extension().string());
  if (!ListsEnding(kEndingsOfFormats, ending) || ListsEnding(kind.extensions, ending)) return;
  throw Error(fmt::format("{} is named as a {} file, but this output is {}.", Printable(path),
                          ending, kind.format),
              fmt::format("Give it a name that ends in {}. If that file is an input, put a name "
                          "for the output before it.",
                          kind.extensions.substr(0, kind.extensions.find(' '))));
}

bool IsSameFile(const std::string& one, const std::string& other) {
  std::error_code absent;
  return std::filesystem::is_regular_file(one, absent) &&
         std::filesystem::equivalent(one, other, absent);
}

// Also of two files that are yet to be written. Outputs may share a pipe or a device.
bool IsSamePlace(const std::string& one, const std::string& other) {
  std::error_code unknown;
  if (std::filesystem::exists(one, unknown)) return !IsStream(one) && IsSameFile(one, other);
  const auto place = [&unknown](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
  };
  return place(one) == place(other) && !unknown;
}

void CheckIsNoInput(const std::string& path, const std::string& input) {
  if (IsSameFile(path, input == "-" ? "/dev/stdin" : input)) {
    throw Error(Printable(path) + " is an input, and the output would replace it.",
                "Write to another path.");
  }
  if (io::CountsAsPartOf(input, path)) {
    throw Error(fmt::format("{} lies in the input folder {}, and counts as a part of the input.",
                            Printable(path), Printable(input)),
                "Write to a path outside that folder.");
  }
}

}  // namespace

OutputGuard::OutputGuard(std::vector<std::string> inputs, bool overwrite)
    : inputs_(std::move(inputs)), overwrite_(overwrite) {
  std::erase(inputs_, "");
}

void OutputGuard::Check(const std::optional<std::string>& path, const OutputKind& kind) {
  if (!path) return;
  for (const std::string& input : inputs_) CheckIsNoInput(*path, input);
  for (const std::string& output : outputs_) {
    if (!IsSamePlace(*path, output)) continue;
    throw Error(Printable(*path) + " is named for two outputs.", "Give each a path of its own.");
  }
  outputs_.push_back(*path);
  CheckNameSaysFormat(*path, kind);
  if (!overwrite_ && HoldsContent(*path)) Object(*path, kind.objection(*path));
}

void OutputGuard::Object(const std::string& path, const std::string& objection) const {
  if (overwrite_ || objection.empty()) return;
  throw Error(fmt::format("{} {}, so it is not replaced.", Printable(path), objection),
              "Write to another path, or replace it with --overwrite. If it is an input, put a "
              "name for the output before it.",
              "overwrite");
}

bool HoldsContent(const std::string& path) {
  std::error_code absent;
  return !IsStream(path) && std::filesystem::file_size(path, absent) > 0 && !absent;
}

}  // namespace neural::workflows
