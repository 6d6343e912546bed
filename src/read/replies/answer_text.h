#pragma once

#include <string>
#include <string_view>
#include <vector>

// Finds the answer in what a language model wrote. All results view that text, so that the tokens
// that spell them can be found.
namespace neural::io {

// What follows the reasoning, such as <think>...</think>. Empty where that has no end.
std::string_view AfterReasoning(std::string_view text);

// Without the spaces, the full stop, and the quotes or asterisks around it.
std::string_view BareAnswer(std::string_view text);

// A string, number or boolean in some JSON.
struct JsonLeaf {
  std::string path;        // As in "result.labels.0".
  std::string_view value;  // As it is written, without its quotes.
  bool is_string = false;
};

// The leaves of the last whole JSON object in the text that has any, which may stand in prose or a
// code fence.
std::vector<JsonLeaf> LeavesOfLastObject(std::string_view text);

}  // namespace neural::io
