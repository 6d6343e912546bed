#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace neural::io {

// How every job reads its files. Each field is the flag of the same name.
struct ReadingOptions {
  std::optional<std::string> id;           // Names each row, and matches it to its label.
  std::vector<std::string> ignore_labels;  // Rows with these are left out and counted.
  std::optional<std::string> encoding;     // Any name that iconv knows.
  std::optional<char> decimal;             // '.' or ','.
  bool skip_invalid = false;               // Leave out rows that cannot be used, and count them.
  std::optional<std::string> sheet;        // Of a workbook that has several.
  std::optional<char> separator;
  std::optional<bool> header;            // Whether the table begins with the names of its columns.
  std::optional<std::string> labels_id;  // What the file of labels calls `id`, if not the same.
  // --rename: a label or prediction that is spelled as the first is read as the second.
  std::vector<std::pair<std::string, std::string>> renames;
};

}  // namespace neural::io
