#pragma once

#include <optional>
#include <string>
#include <vector>

#include "neural/core/progress.h"

// Finds picture files, which are known by the endings of their names. Hidden ones do not count.
namespace neural::io {

struct PictureFile {
  std::string path;
  // The subfolder that holds it, at any depth, of the folder that was listed. Empty if none does.
  std::string label;
};

bool IsPictureName(const std::string& path);

// Whether a subfolder has a picture, or with `loose_ones_count` the folder itself, and it is no
// folder of IDX files.
bool IsPictureFolder(const std::string& path, bool loose_ones_count);

// In natural order, with a note on the other files. Throws Error for a folder that cannot be read,
// and for a subfolder whose pictures are all of other formats.
std::vector<PictureFile> ListPictures(const std::string& folder, const Progress& progress);

// A folder's train/, and its test/ or else val/. Names such as scene_train and scene_test count
// too. If it has no such parts, the folder itself.
struct PictureParts {
  std::string training;
  std::optional<std::string> test;
  std::vector<std::string> unused;  // The names of the other subfolders beside train/.
};

PictureParts FindPictureParts(const std::string& folder);

}  // namespace neural::io
