#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// A language model's reply is laid out as several columns. One holds the answer, under the name of
// the reply's own column, and the others have that name and an ending.
namespace neural::io {

// Without these, replies are JSON like any other.
struct ReplyOptions {
  std::optional<std::string> answer_key;  // Where the answer is JSON, the key of the class.
};

// The name of a reply that is a whole record.
inline constexpr std::string_view kReplyColumn = "reply";
// What a batch job calls the id that its user gave.
inline constexpr std::string_view kBatchIdColumn = "custom_id";

inline constexpr std::string_view kOutcomeEnding = " (outcome)";
inline constexpr std::string_view kModelEnding = " (model)";
inline constexpr std::string_view kProbabilityEnding = " (probability)";  // Of the answer's tokens.
inline constexpr std::string_view kStatedEnding = " states ";  // And the key of that confidence.

// Whether a table with these columns has replies that were laid out so.
inline bool HoldsReplies(std::span<const std::string> columns) {
  return std::ranges::any_of(
      columns, [](const std::string& name) { return name.ends_with(kOutcomeEnding); });
}

// The outcomes. A blank one is of a row that has no reply.
inline constexpr std::string_view kAnswered = "answered";
inline constexpr std::string_view kRequestFailed = "failed";
inline constexpr std::string_view kAnswerRefused = "refused";
inline constexpr std::string_view kOutOfTokens = "out of tokens";  // The answer may be incomplete.
// No key was given. The answer is then the key of the first text in the JSON.
inline constexpr std::string_view kAnsweredJson = "json";

}  // namespace neural::io
