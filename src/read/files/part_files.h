#pragma once

#include <string>
#include <utility>
#include <vector>

namespace neural::io {

// One file of a table that may lie in several.
struct PartFile {
  std::string path;
  bool is_in_folder = false;
  // The columns that its folders stand for: "day" and "3" for day=3/part-0.csv.
  std::vector<std::pair<std::string, std::string>> constants;
};

// The path itself, or the files of a folder in the order of their names. Names that begin with a
// dot or an underscore are passed over, as are subfolders not named like day=3; and where some
// files are named part-..., as Spark's are, all others.
std::vector<PartFile> ListPartFiles(const std::string& path);

// Whether the path is a folder with files that are named as tables are.
bool IsFolderOfTables(const std::string& path);

}  // namespace neural::io
