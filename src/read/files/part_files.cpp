#include "read/files/part_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <string_view>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/pictures/picture_files.h"

namespace neural::io {
namespace {

namespace fs = std::filesystem;

std::string NameOfPart(const PartFile& part) { return fs::path(part.path).filename().string(); }

// What systems, Excel and Spark leave in a folder, and which holds no rows.
bool IsFolderMarker(const std::string& name) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {".", "~$", "__macosx", "thumbs.db", "desktop.ini", "_success", "_metadata",
       "_common_metadata", "_committed_", "_started_"});
  const std::string lower = Lowercase(name);
  return std::ranges::any_of(kStarts, [&](auto start) { return lower.starts_with(start); });
}

// As _temporary is. A folder such as _day=3 stands for a column.
bool IsSetAside(const std::string& name) {
  return name.starts_with('_') && name.find('=') == std::string::npos;
}

bool IsNamedAsTable(const PartFile& part) {
  constexpr std::array kEndings = {".csv",     ".tsv",   ".json", ".ndjson", ".parq", ".pq",
                                   ".feather", ".arrow", ".ipc",  ".xls",    ".ods",  ".npz"};
  const std::string name = Lowercase(NameOfPart(part));
  return name.starts_with("part-") || std::ranges::any_of(kEndings, [&](const char* ending) {
           return name.find(ending) != std::string::npos;
         });
}

// Beside tables, any other ending of letters says so, such as .txt. Hive's files have no ending.
bool IsNamedAsOtherThing(const PartFile& part, bool beside_tables) {
  const fs::path name = Lowercase(NameOfPart(part));
  const std::string ending = name.extension().string();
  constexpr std::array kDocuments = {".md", ".pdf", ".html", ".htm", ".svg", ".crc"};
  if (std::ranges::count(kDocuments, ending) > 0 || IsPictureName(part.path)) return true;
  if (IsNamedAsTable(part)) return false;
  if (name.stem() == "readme" || name.stem() == "license" || name.stem() == "licence") return true;
  constexpr std::array kMayBeTables = {".gz", ".zst", ".zip", ".snappy", ".npy"};
  return beside_tables && std::ranges::count(kMayBeTables, ending) == 0 &&
         ending.find_first_not_of(".0123456789") != std::string::npos;
}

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

struct FolderContent {
  std::vector<PartFile> parts;
  std::vector<std::string> others;  // Paths, without the markers.
  bool has_tables = false;
};

// Links are followed, unless they lead back to one of the folders `above`.
void AddFilesIn(const PartFile& folder, std::vector<fs::path> above, FolderContent& content) {
  std::error_code failure;
  const fs::path place = fs::canonical(folder.path, failure);
  if (std::ranges::count(above, place) > 0) return;
  above.push_back(place);
  std::vector<std::pair<std::string, bool>> entries;
  for (const auto& entry : fs::directory_iterator(folder.path, failure)) {
    std::error_code broken_link;
    entries.emplace_back(entry.path().filename().string(), entry.is_directory(broken_link));
  }
  if (failure) {
    throw Error(fmt::format("cannot read {}: {}.", Printable(folder.path), failure.message()));
  }
  std::ranges::sort(entries, NaturalLess, &std::pair<std::string, bool>::first);
  for (const auto& [name, is_folder] : entries) {
    if (IsFolderMarker(name)) continue;
    PartFile part{(fs::path(folder.path) / name).string(), true, folder.constants};
    if (IsSetAside(name)) {
      content.others.push_back(part.path);
    } else if (!is_folder) {
      content.parts.push_back(std::move(part));
    } else {
      if (const size_t sign = name.find('='); sign != std::string::npos) {
        part.constants.emplace_back(ValueOfFolder(name.substr(0, sign)),
                                    ValueOfFolder(name.substr(sign + 1)));
      }
      AddFilesIn(part, above, content);
    }
  }
}

FolderContent ContentOfFolder(const std::string& folder) {
  FolderContent content;
  AddFilesIn({folder}, {}, content);
  content.has_tables = std::ranges::any_of(content.parts, IsNamedAsTable);
  std::erase_if(content.parts, [&content](const PartFile& part) {
    if (!IsNamedAsOtherThing(part, content.has_tables)) return false;
    content.others.push_back(part.path);
    return true;
  });
  return content;
}

}  // namespace

std::vector<PartFile> ListPartFiles(const std::string& path, const Progress& progress) {
  std::error_code absent;
  if (!fs::is_directory(path, absent)) return {{path}};
  FolderContent content = ContentOfFolder(path);
  for (std::string& other : content.others) other = fs::path(other).lexically_relative(path);
  if (!content.others.empty()) {
    progress.Note(fmt::format("{}: not read, as no part of the table by its name: {}.",
                              Printable(path), ListOfNames(content.others, 5)));
  }
  return std::move(content.parts);
}

bool IsFolderOfTables(const std::string& path) {
  std::error_code absent;
  if (!fs::is_directory(path, absent)) return false;
  const FolderContent content = ContentOfFolder(path);
  const auto is_idx = [](const std::string& file) {
    return fs::path(file).filename().string().find("-ubyte") != std::string::npos;
  };
  if (std::ranges::any_of(content.parts, is_idx, &PartFile::path) ||
      std::ranges::any_of(content.others, is_idx)) {
    return false;
  }
  // The subfolder of a class of pictures may hold a table that describes them.
  const bool has_pictures = std::ranges::any_of(content.others, IsPictureName);
  return std::ranges::any_of(content.parts, [&](const PartFile& part) {
    const bool is_at_top = !fs::path(part.path).lexically_relative(path).has_parent_path();
    return IsNamedAsTable(part) && (!has_pictures || is_at_top || !part.constants.empty());
  });
}

bool CountsAsPartOf(const std::string& folder, const std::string& path) {
  std::error_code failure;
  if (!fs::is_directory(folder, failure)) return false;
  const FolderContent content = ContentOfFolder(folder);
  const bool holds_tables = IsFolderOfTables(folder);
  if (!holds_tables && std::ranges::any_of(content.others, IsPictureName)) return false;
  if (fs::exists(path, failure)) {
    return std::ranges::any_of(content.parts, [&](const PartFile& part) {
      return fs::equivalent(part.path, path, failure);
    });
  }
  const fs::path inside = fs::relative(fs::absolute(path, failure), folder, failure);
  const auto is_unread = [](const fs::path& step) {
    return IsFolderMarker(step) || IsSetAside(step);  // ".." is hidden too.
  };
  return holds_tables && !inside.empty() && std::ranges::none_of(inside, is_unread) &&
         !IsNamedAsOtherThing({path}, /*beside_tables=*/true);
}

}  // namespace neural::io
