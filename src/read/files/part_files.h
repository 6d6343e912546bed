#pragma once

#include <string>
#include <utility>
#include <vector>

#include "neural/core/progress.h"

namespace neural::io {

// One file of a table that may lie in several.
struct PartFile {
  std::string path;
  bool is_in_folder = false;
  // The columns that its folders stand for: "day" and "3" for day=3/part-0.csv.
  std::vector<std::pair<std::string, std::string>> constants;
};

// The path itself, or the files of a folder and its subfolders in the order of their names. Hidden
// files and markers such as _SUCCESS are no parts. Nor, with a note, are other names that begin
// with an underscore, and files that are named as something other than a table.
std::vector<PartFile> ListPartFiles(const std::string& path, const Progress& progress = {});

// Whether the path is a folder with files that are named as tables are.
bool IsFolderOfTables(const std::string& path);

// Whether reading `folder` reads the file at `path`, or would once it is written.
bool CountsAsPartOf(const std::string& folder, const std::string& path);

}  // namespace neural::io
