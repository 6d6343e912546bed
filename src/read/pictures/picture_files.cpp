#include "read/pictures/picture_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <span>
#include <string_view>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/pictures/idx_test_set.h"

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

bool IsNameOfUnreadPicture(const std::filesystem::path& path) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {".gif", ".heic", ".heif", ".avif", ".jxl", ".jp2", ".pgm", ".ppm", ".pbm", ".pnm", ".tga",
       ".dcm", ".svg", ".psd", ".ico", ".exr", ".dng", ".cr2", ".nef"});
  return std::ranges::count(kEndings, Lowercase(path.extension().string())) > 0;
}

// Whether one of these is a word of the name, as "train" is of "scene_train" and "Train set".
bool HasWordIn(const std::string& name, std::span<const std::string_view> words) {
  std::string spaced = " " + Lowercase(name) + " ";
  std::ranges::replace_if(spaced, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::any_of(words, [&](std::string_view word) {
    return std::ranges::any_of(std::array{"", "set", "data"}, [&](const char* ending) {
      return spaced.find(fmt::format(" {}{} ", word, ending)) != std::string::npos;
    });
  });
}

std::vector<std::string> SubfolderNames(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const NamedEntry& named : VisibleEntries(folder)) {
    if (IsSubfolder(named.entry)) names.push_back(named.name);
  }
  std::ranges::sort(names);
  return names;
}

// Unpacking an archive often gives train/train/.
std::string FolderOfPart(const std::string& folder, const std::string& name) {
  const std::filesystem::path path = std::filesystem::path(folder) / name;
  return SubfolderNames(path) == std::vector{name} ? path / name : path;
}

}  // namespace

bool IsPictureName(const std::string& path) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff"});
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
  std::map<std::string, std::string> unread_of_class;
  WalkFolder({folder}, "", [&](const NamedEntry& file, const std::string& label) {
    std::error_code broken_link;
    // A broken link is listed, so that it is reported; a pipe would never end.
    if (IsPictureName(file.name) && !file.entry.is_other(broken_link)) {
      pictures.push_back({file.entry.path().string(), label});
    } else {
      others.push_back(file.entry.path().lexically_relative(folder).string());
      if (!label.empty() && IsNameOfUnreadPicture(file.name))
        unread_of_class.emplace(label, others.back());
    }
    return true;
  });
  for (const PictureFile& picture : pictures) unread_of_class.erase(picture.label);
  if (!unread_of_class.empty()) {
    const auto& [label, file] = *unread_of_class.begin();
    throw Error(fmt::format("{}: no picture in {} is of a format that is read, such as {}.",
                            Printable(folder), Quoted(label), Quoted(file)),
                "Convert them to JPEG, PNG, WebP, BMP or TIFF, or move that subfolder away.");
  }
  if (!others.empty()) {
    progress.Note(fmt::format(
        "{}: skipped {} not JPEG, PNG, WebP, BMP or TIFF: {}.", Printable(folder),
        others.size() == 1 ? "a file that is" : WithCommas(others.size()) + " files that are",
        ListOfNames(others, 3)));
  }
  return pictures;
}

PictureParts FindPictureParts(const std::string& folder) {
  std::vector<std::string> names = SubfolderNames(folder);
  // "train" may also be a class, beside "bus" and "car". A part has subfolders of its own.
  const auto take =
      [&](std::initializer_list<std::string_view> words) -> std::optional<std::string> {
    std::vector<std::string> found;
    std::ranges::copy_if(names, std::back_inserter(found), [&](const std::string& name) {
      return HasWordIn(name, words) &&
             IsPictureFolder(FolderOfPart(folder, name), /*loose_ones_count=*/false);
    });
    if (found.empty()) return std::nullopt;
    std::string name = std::ranges::min(found, {}, &std::string::size);
    std::erase(names, name);
    return name;
  };
  const std::optional<std::string> training = take({"train", "training"});
  if (!training) return {folder};
  std::optional<std::string> test = take({"test", "testing"});
  if (!test) test = take({"val", "valid", "validation"});
  // So may "freight_train", with subfolders. A longer name counts only beside a test set.
  if (!test && Lowercase(*training) != "train" && Lowercase(*training) != "training")
    return {folder};
  if (test) test = FolderOfPart(folder, *test);
  return {FolderOfPart(folder, *training), std::move(test), std::move(names)};
}

}  // namespace neural::io
