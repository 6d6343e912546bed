#include "read/replies/reply.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace neural::io {
namespace {

using Ending = Reply::Ending;
using JsonList = simdjson::dom::array;
using JsonObject = simdjson::dom::object;

// Nothing where the member is absent, null or of another type.
template <typename Value>
std::optional<Value> MemberOf(JsonObject object, std::string_view key) {
  Value value{};
  return object[key].get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

std::string_view TextOf(JsonObject object, std::string_view key) {
  return MemberOf<std::string_view>(object, key).value_or("");
}

bool HasMember(JsonObject object, std::string_view key) {
  return object[key].error() == simdjson::SUCCESS;
}

std::optional<JsonObject> FirstOf(JsonObject object, std::string_view key) {
  JsonObject first;
  return object[key].at(0).get(first) == simdjson::SUCCESS ? std::optional(first) : std::nullopt;
}

Ending EndingFor(std::string_view reason) {
  if (reason == "length" || reason == "max_output_tokens" || reason == "limit")
    return Ending::kTokenLimit;
  if (reason == "error" || reason == "abort") return Ending::kFailed;
  return reason == "content_filter" ? Ending::kRefused : Ending::kWhole;
}

void ReadMessage(JsonObject message, Reply& reply) {
  reply.text = TextOf(message, "content");
  if (!TextOf(message, "refusal").empty()) reply.ending = Ending::kRefused;
  const std::optional<JsonObject> call =
      reply.text.empty() ? FirstOf(message, "tool_calls") : std::nullopt;
  if (const auto function = call ? MemberOf<JsonObject>(*call, "function") : std::nullopt)
    reply.text = TextOf(*function, "arguments");
}

// Chat and completions.
std::optional<Reply> ReplyWithChoices(JsonObject object) {
  const std::optional<JsonObject> choice = FirstOf(object, "choices");
  if (!choice) return std::nullopt;
  const std::optional<JsonObject> message = MemberOf<JsonObject>(*choice, "message");
  if (!message && !(HasMember(*choice, "text") &&
                    (HasMember(*choice, "finish_reason") || HasMember(*choice, "logprobs"))))
    return std::nullopt;
  Reply reply{EndingFor(TextOf(*choice, "finish_reason")), TextOf(object, "model"),
              TextOf(*choice, "text")};
  if (message) ReadMessage(*message, reply);
  if (const auto logprobs = MemberOf<JsonObject>(*choice, "logprobs")) {
    reply.tokens = MemberOf<JsonList>(*logprobs, "content");
    if (!reply.tokens) {
      reply.tokens = MemberOf<JsonList>(*logprobs, "tokens");
      reply.logprobs = MemberOf<JsonList>(*logprobs, "token_logprobs");
    }
  }
  return reply;
}

// OpenAI's Responses. The last message is the answer; reasoning has items of its own.
std::optional<Reply> ReplyWithOutput(JsonObject object) {
  const std::optional<JsonList> output = MemberOf<JsonList>(object, "output");
  if (!output) return std::nullopt;
  Reply reply{.model = TextOf(object, "model")};
  bool is_reply = TextOf(object, "object") == "response";
  for (const simdjson::dom::element value : *output) {
    JsonObject item;
    if (value.get(item) != simdjson::SUCCESS || TextOf(item, "type") != "message") continue;
    const std::optional<JsonObject> part = FirstOf(item, "content");
    if (!part) continue;
    is_reply = true;
    reply.ending = TextOf(*part, "type") == "refusal" ? Ending::kRefused : Ending::kWhole;
    reply.text = TextOf(*part, "text");
    reply.tokens = MemberOf<JsonList>(*part, "logprobs");
  }
  if (!is_reply) return std::nullopt;
  const std::string_view status = TextOf(object, "status");
  if (status == "incomplete") {
    const auto details = MemberOf<JsonObject>(object, "incomplete_details");
    const bool is_filtered = details && TextOf(*details, "reason") == "content_filter";
    reply.ending = is_filtered ? Ending::kRefused : Ending::kTokenLimit;
  } else if (!status.empty() && status != "completed") {
    reply.ending = Ending::kFailed;
  }
  return reply;
}

// A line of a batch job's output, or of its errors.
std::optional<Reply> ReplyOfBatch(JsonObject object) {
  const std::optional<JsonObject> response = MemberOf<JsonObject>(object, "response");
  if (response ? !HasMember(*response, "body") && !HasMember(*response, "status_code")
               : !HasMember(object, "error") || !object["response"].is_null())
    return std::nullopt;
  const auto body = response ? MemberOf<JsonObject>(*response, "body") : std::nullopt;
  std::optional<Reply> reply = body ? ReplyWithChoices(*body) : std::nullopt;
  if (body && !reply) reply = ReplyWithOutput(*body);
  const bool succeeded = reply && MemberOf<int64_t>(*response, "status_code").value_or(200) == 200;
  return succeeded ? reply : Reply{Ending::kFailed};
}

std::optional<Reply> ReplyOfOllama(JsonObject object) {
  const std::optional<JsonObject> message = MemberOf<JsonObject>(object, "message");
  const std::optional<bool> is_done = MemberOf<bool>(object, "done");
  if (!is_done || !HasMember(object, "model") || !(message || object["response"].is_string()))
    return std::nullopt;
  Reply reply{*is_done ? EndingFor(TextOf(object, "done_reason")) : Ending::kFailed,
              TextOf(object, "model"), TextOf(object, "response"),
              MemberOf<JsonList>(object, "logprobs")};
  if (message) ReadMessage(*message, reply);
  return reply;
}

// The server's own /completion.
std::optional<Reply> ReplyOfLlamaCpp(JsonObject object) {
  if (!object["content"].is_string()) return std::nullopt;
  return Reply{EndingFor(TextOf(object, "stop_type")), TextOf(object, "model"),
               TextOf(object, "content"), MemberOf<JsonList>(object, "completion_probabilities")};
}

}  // namespace

std::optional<Reply> AsReply(simdjson::dom::object object) {
  // One pass, since this is asked of every record of every JSON file.
  for (const simdjson::dom::key_value_pair member : object) {
    const std::string_view key = member.key;
    std::optional<Reply> reply;
    if (key == "choices") reply = ReplyWithChoices(object);
    if (key == "output") reply = ReplyWithOutput(object);
    if (key == "custom_id") reply = ReplyOfBatch(object);
    if (key == "done") reply = ReplyOfOllama(object);
    if (key == "completion_probabilities" || key == "stop_type") reply = ReplyOfLlamaCpp(object);
    if (reply) return reply;
  }
  return std::nullopt;
}

bool IsServersMember(std::string_view key) {
  static constexpr auto kKeys = std::to_array<std::string_view>({"id",
                                                                 "response",
                                                                 "error",
                                                                 "choices",
                                                                 "usage",
                                                                 "object",
                                                                 "created",
                                                                 "created_at",
                                                                 "output",
                                                                 "message",
                                                                 "content",
                                                                 "logprobs",
                                                                 "completion_probabilities",
                                                                 "generation_settings",
                                                                 "timings",
                                                                 "tokens",
                                                                 "context",
                                                                 "prompt_logprobs",
                                                                 "tools",
                                                                 "text"});
  return std::ranges::find(kKeys, key) != kKeys.end();
}

}  // namespace neural::io
