#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>

#include "read/json/json_splitter.h"
#include "read/table/column.h"
#include "read/table/score_list.h"

namespace neural::io {

// Parses JSON as Python writes it: with bare NaN and Infinity, integers of any size and lone
// surrogates. Bytes that are not UTF-8 become kUndecodedMark. A result is valid until the next
// call.
class JsonParser {
 public:
  // Throws Error, with the line, for what is not JSON.
  simdjson::dom::element Parse(const JsonRecord& record, std::string_view source);
  std::optional<simdjson::dom::element> TryParse(std::string_view text);

 private:
  simdjson::error_code ParseMended(std::string_view text, simdjson::dom::element& value);

  simdjson::dom::parser parser_;
};

// A string, number or boolean as the text of a label; empty for anything else.
std::string JsonScalarText(simdjson::dom::element value);

// Adds a value that is no array and no object.
void AddJsonScalar(simdjson::dom::element value, ScoreListParser& lists, Column& column);

}  // namespace neural::io
