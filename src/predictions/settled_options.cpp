#include "predictions/settled_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {

InputOptions Settled(InputOptions options) {
  if (options.logprobs && options.score_kind != ScoreKind::kProbability) {
    throw Error("Scores are of one kind: give --logprobs, --logits or --raw, but only one.", {},
                "logprobs");
  }
  if (options.no_scores && !options.scores.empty()) {
    throw Error("--no-scores leaves out the scores that --scores names.", "Give only one of them.",
                "no-scores");
  }
  auto& renames = options.renames;
  for (const auto& rename : renames) {
    const auto contradicts = [&](const auto& other) {
      return other.first == rename.first && other.second != rename.second;
    };
    if (std::ranges::any_of(renames, contradicts))
      throw Error(fmt::format("--rename gives {} two new names.", Quoted(rename.first)),
                  "Give it one.", "rename");
  }
  if (const std::optional<PredictionSchema>& like = options.like) {
    options.logprobs = options.logprobs || like->logprobs;
    if (const std::optional<ReplyRule>& rule = like->replies) {
      if ((options.answer && options.answer != rule->answer_key) || !options.scores.empty()) {
        throw Error("The policy holds only for replies that are read as its own were.",
                    "Leave out --answer and --scores.", "answer");
      }
      options.answer = rule->answer_key;
    }
    for (const auto& rename : like->renames) {
      const auto is_same = [&](const auto& other) { return other.first == rename.first; };
      if (std::ranges::none_of(renames, is_same)) renames.push_back(rename);
    }
  }
  return options;
}

std::optional<ReplyOptions> ReplyOptionsOf(const InputOptions& options) {
  const std::string path = options.prediction.value_or("");
  const bool names_a_part = path.ends_with(".content") || path.ends_with(".text");
  const bool reads_replies =
      options.like ? options.like->replies.has_value() : options.scores.empty() && !names_a_part;
  return reads_replies ? std::optional(ReplyOptions{options.answer}) : std::nullopt;
}

}  // namespace neural::io
