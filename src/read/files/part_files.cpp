#include "read/files/part_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

namespace fs = std::filesystem;

std::string NameOfPart(const PartFile& part) { return fs::path(part.path).filename().string(); }

bool IsNamedAsPart(const PartFile& part) { return NameOfPart(part).starts_with("part-"); }

// Hive writes a%20b for "a b", and a name of its own for a missing value.
std::string ValueOfFolder(std::string_view text) {
  std::string value;
  for (size_t at = 0; at < text.size() && text != "__HIVE_DEFAULT_PARTITION__"; ++at) {
    unsigned byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    value += escaped ? static_cast<char>(byte) : text[at];
    at += escaped ? 2 : 0;
  }
  return value;
}

void AddPartsIn(const PartFile& folder, std::vector<PartFile>& parts) {
  std::error_code failure;
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder.path, failure)) {
    names.push_back(entry.path().filename().string());
  }
  if (failure) {
    throw Error(fmt::format("cannot read {}: {}.", Printable(folder.path), failure.message()));
  }
  std::ranges::sort(names, NaturalLess);
  for (const std::string& name : names) {
    if (name.starts_with('.') || name.starts_with('_')) continue;
    PartFile part{(fs::path(folder.path) / name).string(), true, folder.constants};
    if (!fs::is_directory(part.path, failure)) {
      parts.push_back(std::move(part));
    } else if (const size_t sign = name.find('='); sign != std::string::npos) {
      part.constants.emplace_back(name.substr(0, sign), ValueOfFolder(name.substr(sign + 1)));
      AddPartsIn(part, parts);
    }
  }
}

}  // namespace

std::vector<PartFile> ListPartFiles(const std::string& path) {
  std::error_code absent;
  if (!fs::is_directory(path, absent)) return {{path}};
  std::vector<PartFile> parts;
  AddPartsIn({path}, parts);
  if (std::ranges::any_of(parts, IsNamedAsPart)) {
    std::erase_if(parts, [](const PartFile& part) { return !IsNamedAsPart(part); });
  }
  return parts;
}

bool IsFolderOfTables(const std::string& path) {
  const std::vector<PartFile> parts = ListPartFiles(path);
  const auto is_table = [](const PartFile& part) {
    const std::string name = Lowercase(NameOfPart(part));
    const auto is_in_name = [&name](const char* ending) { return name.find(ending) != name.npos; };
    return part.is_in_folder &&
           (IsNamedAsPart(part) ||
            std::ranges::any_of(std::array{".csv", ".tsv", ".json", ".parquet", ".feather",
                                           ".arrow", ".xlsx", ".npz"},
                                is_in_name));
  };
  const auto is_idx = [](const PartFile& part) {
    return NameOfPart(part).find("-ubyte") != std::string::npos;
  };
  return std::ranges::any_of(parts, is_table) && std::ranges::none_of(parts, is_idx);
}

}  // namespace neural::io
