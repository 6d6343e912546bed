#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>

// The replies of OpenAI's chat, completions, Batch and Responses, and of vLLM, llama.cpp and
// Ollama.
namespace neural::io {

// What all of them come down to. It views the parsed JSON.
struct Reply {
  enum class Ending { kWhole, kFailed, kRefused, kTokenLimit };

  Ending ending = Ending::kWhole;
  std::string_view model;
  std::string_view text;
  // A list of objects with a token and its logprob, or else a list of tokens with one of logprobs.
  std::optional<simdjson::dom::array> tokens;
  std::optional<simdjson::dom::array> logprobs;
};

// Nothing for an object that is no reply.
std::optional<Reply> AsReply(simdjson::dom::object object);

// Whether a member of a reply is the server's, rather than one that the user may have added.
bool IsServersMember(std::string_view key);

}  // namespace neural::io
