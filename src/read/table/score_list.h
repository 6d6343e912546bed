#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "read/table/table.h"

namespace neural::io {

// Moves all before the closing quote from `text` to `out`, without the backslashes of JSON and
// Python.
void TakeQuotedText(std::string_view& text, char quote, std::string& out);

// Reads the scores in one cell, as JSON, Python, NumPy or PyTorch print them:
//
//   [0.7, 0.3]    [0.7 0.3]    tensor([0.7, 0.3])    [np.float32(0.7), np.float32(0.3)]
//   {'cat': 0.7, 'dog': 0.3}    [{"label": "cat", "score": 0.7}, {"label": "dog", "score": 0.3}]
class ScoreListParser {
 public:
  // Adds the text to the column: as a list if it is one, else as a word.
  void AddCell(std::string_view text, Column& column);

 private:
  bool ParseCell(Column& column);
  bool ParseList(Column& column, char closing);
  bool ParseMap(Column& column);
  bool TakeNumber();
  bool TakeScalar(std::string& text);
  bool Take(char letter);

  std::string_view rest_;
  std::vector<double> items_;
  std::vector<int32_t> keys_;
};

// The members of {"label": "cat", "score": 0.7}, by whatever names.
bool NamesEntryClass(std::string_view key);
bool NamesEntryScore(std::string_view key);

}  // namespace neural::io
