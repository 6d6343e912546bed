#include "read/pictures/picture_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <string_view>

#include "core/text.h"
#include "read/pictures/idx_test_set.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

using FolderEntry = std::filesystem::directory_entry;

bool IsHiddenName(std::string_view name) { return name.starts_with('.') || name == "__MACOSX"; }

bool IsSubfolder(const FolderEntry& entry) {
  std::error_code broken_link;
  return entry.is_directory(broken_link);
}

struct NamedEntry {
  std::string name;
  FolderEntry entry;
};

std::vector<NamedEntry> VisibleEntries(const std::filesystem::path& folder) {
  std::error_code failure;
  std::vector<NamedEntry> entries;
  for (std::filesystem::directory_iterator next(folder, failure), end; !failure && next != end;
       next.increment(failure)) {
    std::string name = next->path().filename().string();
    if (!IsHiddenName(name)) entries.push_back({std::move(name), *next});
  }
  if (failure) {
    throw Error(fmt::format("Cannot read the folder {}: {}.", Printable(folder.string()),
                            failure.message()));
  }
  return entries;
}

// Calls visit(file, label) until it returns false. Links are followed, unless they lead back to
// one of the folders `above`.
bool WalkFolder(std::vector<std::filesystem::path> above, const std::string& label,
                const std::function<bool(const NamedEntry&, const std::string&)>& visit) {
  std::vector<NamedEntry> entries = VisibleEntries(above.back());
  std::ranges::sort(entries, NaturalLess, &NamedEntry::name);
  for (const NamedEntry& named : entries) {
    if (!IsSubfolder(named.entry)) {
      if (!visit(named, label)) return false;
      continue;
    }
    const auto is_same = [&named](const std::filesystem::path& folder) {
      std::error_code unknown;
      return std::filesystem::equivalent(folder, named.entry.path(), unknown);
    };
    if (std::ranges::any_of(above, is_same)) continue;
    above.push_back(named.entry.path());
    if (!WalkFolder(above, label.empty() ? Normalised(named.name) : label, visit)) return false;
    above.pop_back();
  }
  return true;
}

}  // namespace

bool IsPictureName(const std::string& path) {
  constexpr std::array<std::string_view, 5> kEndings = {".jpg", ".jpeg", ".jpe", ".jfif", ".png"};
  const size_t dot = path.rfind('.');
  return dot != std::string::npos && std::ranges::count(kEndings, Lowercase(path.substr(dot))) > 0;
}

bool IsPictureFolder(const std::string& path, bool loose_ones_count) {
  std::error_code absent;
  if (!std::filesystem::is_directory(path, absent) || HoldsIdxImages(path)) return false;
  return !WalkFolder({path}, "", [=](const NamedEntry& file, const std::string& label) {
    return !IsPictureName(file.name) || (label.empty() && !loose_ones_count);
  });
}

std::vector<PictureFile> ListPictures(const std::string& folder, const Progress& progress) {
  std::vector<PictureFile> pictures;
  std::vector<std::string> others;
  WalkFolder({folder}, "", [&](const NamedEntry& file, const std::string& label) {
    std::error_code broken_link;
    // A broken link is listed, so that it is reported; a pipe would never end.
    if (IsPictureName(file.name) && !file.entry.is_other(broken_link)) {
      pictures.push_back({file.entry.path().string(), label});
    } else {
      others.push_back(file.entry.path().lexically_relative(folder).string());
    }
    return true;
  });
  if (!others.empty()) {
    progress.Note(fmt::format(
        "{}: passed over {} not JPEG or PNG: {}.", Printable(folder),
        others.size() == 1 ? "a file that is" : WithCommas(others.size()) + " files that are",
        ListOfNames(others, 3)));
  }
  return pictures;
}

PictureParts FindPictureParts(const std::string& folder) {
  std::vector<std::string> names;
  for (const NamedEntry& named : VisibleEntries(folder)) {
    if (IsSubfolder(named.entry)) names.push_back(named.name);
  }
  std::ranges::sort(names);
  // "train" may also be a class, beside "bus" and "car". A part has subfolders of its own.
  const auto take =
      [&](std::initializer_list<const char*> spellings) -> std::optional<std::string> {
    for (const char* spelling : spellings) {
      const auto found = std::ranges::find(names, spelling, Lowercase);
      if (found == names.end()) continue;
      std::string path = (std::filesystem::path(folder) / *found).string();
      if (!IsPictureFolder(path, /*loose_ones_count=*/false)) continue;
      names.erase(found);
      return path;
    }
    return std::nullopt;
  };
  const std::optional<std::string> training = take({"train", "training"});
  if (!training) return {folder};
  std::optional<std::string> test = take({"test", "testing", "val", "valid", "validation"});
  return {*training, std::move(test), std::move(names)};
}

}  // namespace neural::io
