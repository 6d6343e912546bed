#pragma once

#include <string_view>

namespace neural {

// How the name of the last column of an answers file of `neural label` starts.
inline constexpr std::string_view kAnswersMark = "neural answers ";

inline constexpr const char* kLabellerColumn = "labeller";

// Whether that column says that the rows were chosen by their scores, and so are no plain sample.
inline bool MarksChosenRows(std::string_view column) {
  return column.starts_with(kAnswersMark) && column.find(" & for=precision") != column.npos;
}

}  // namespace neural
