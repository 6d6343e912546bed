#include "read/replies/reply_tokens.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "read/table/column.h"

namespace neural::io {
namespace {

// NaN for what is no logprob. Python writes -Infinity, which JsonParser puts in quotes.
double LogprobIn(simdjson::dom::element value) {
  double logprob = kNoNumber;
  if (value.get(logprob) == simdjson::SUCCESS) return logprob;
  std::string_view text;
  const bool is_never = value.get(text) == simdjson::SUCCESS && text == "-Infinity";
  return is_never ? -std::numeric_limits<double>::infinity() : kNoNumber;
}

}  // namespace

bool ReplyTokens::Add(simdjson::dom::object token) {
  std::string_view text;
  simdjson::dom::array bytes;
  bool has_bytes = false;
  double logprob = kNoNumber;
  for (const auto [key, value] : token) {
    if (key == "token" && value.get(text) != simdjson::SUCCESS) return false;
    if (key == "bytes") has_bytes = value.get(bytes) == simdjson::SUCCESS && bytes.size() > 0;
    if (key == "logprob") logprob = LogprobIn(value);
    if (key == "prob") logprob = std::log(LogprobIn(value));
  }
  // A token may be part of a character, which only its bytes spell.
  if (has_bytes) {
    for (const simdjson::dom::element byte : bytes) {
      uint64_t code = 0;
      if (byte.get(code) != simdjson::SUCCESS) return false;
      spelled_ += static_cast<char>(code);
    }
  } else {
    spelled_ += text;
  }
  tokens_.push_back({spelled_.size(), logprob});
  return true;
}

bool ReplyTokens::Read(const Reply& reply) {
  spelled_.clear();
  tokens_.clear();
  if (!reply.tokens) return false;
  for (const simdjson::dom::element token : *reply.tokens) {
    simdjson::dom::object object;
    std::string_view text;
    if (token.get(text) == simdjson::SUCCESS) {
      tokens_.push_back({(spelled_ += text).size(), kNoNumber});
    } else if (token.get(object) != simdjson::SUCCESS || !Add(object)) {
      return false;
    }
  }
  if (!reply.logprobs) return true;
  auto token = tokens_.begin();
  for (const simdjson::dom::element logprob : *reply.logprobs) {
    if (token != tokens_.end()) (token++)->logprob = LogprobIn(logprob);
  }
  return true;
}

// Such as <|im_end|>, which some servers list though it is no part of the text.
void ReplyTokens::DropMarksOfTheEnd(std::string_view text) {
  while (!tokens_.empty()) {
    const size_t begin = tokens_.size() == 1 ? 0 : tokens_[tokens_.size() - 2].end;
    const std::string_view last = std::string_view(spelled_).substr(begin);
    if (!last.starts_with('<') || !last.ends_with('>') || text.ends_with(last)) return;
    spelled_.resize(begin);
    tokens_.pop_back();
  }
}

double ReplyTokens::ProbabilityOf(const Reply& reply, std::string_view answer) {
  if (answer.empty() || !Read(reply)) return kNoNumber;
  DropMarksOfTheEnd(reply.text);
  // The tokens may begin with reasoning that the text leaves out, so go by the answer and all that
  // follows it.
  std::string_view tail = reply.text.substr(answer.data() - reply.text.data());
  tail = tail.substr(0, std::max(answer.size(), tail.find_last_not_of(" \t\r\n") + 1));
  const size_t begin = spelled_.rfind(tail);
  if (begin == std::string::npos) return kNoNumber;
  double sum = 0;
  size_t start = 0;
  for (const Token& token : tokens_) {
    if (token.end > begin && start < begin + answer.size()) sum += token.logprob;
    start = token.end;
  }
  return std::exp(sum);
}

}  // namespace neural::io
