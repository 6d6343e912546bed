#include "policy/scores_json.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/enum_names.h"
#include "core/stored_json.h"

namespace neural::policy {
namespace {

// In the order of their enumerators.
constexpr std::array<std::string_view, 4> kLayoutNames = {"score_per_class", "one_score",
                                                          "confidence", "correctness"};
constexpr std::array<std::string_view, 3> kKindNames = {"probability", "logit", "raw"};
constexpr std::array<std::string_view, 3> kReplyConfidenceNames = {"none", "tokens", "stated"};

nlohmann::ordered_json ReplyRuleJson(const std::optional<ReplyRule>& rule) {
  if (!rule) return nullptr;
  return {{"model", rule->model},
          {"answers", rule->answers},
          {"answer_key", OrNull(rule->answer_key)},
          {"confidence", kReplyConfidenceNames.at(static_cast<size_t>(rule->confidence))},
          {"confidence_key", rule->confidence_key}};
}

ReplyRule ReadReplyRule(const Json& stored) {
  ReplyRule rule;
  stored.at("model").get_to(rule.model);
  stored.at("answers").get_to(rule.answers);
  rule.answer_key = OptionalAt<std::string>(stored, "answer_key");
  rule.confidence = ParseEnum<ReplyRule::Confidence>(stored.at("confidence").get<std::string>(),
                                                     kReplyConfidenceNames, "confidence");
  stored.at("confidence_key").get_to(rule.confidence_key);
  return rule;
}

}  // namespace

nlohmann::ordered_json ScoresJson(const PredictionSchema& scores) {
  const bool one_score = scores.layout == Layout::kOneScore;
  return {{"layout", kLayoutNames.at(static_cast<size_t>(scores.layout))},
          {"kind", kKindNames.at(static_cast<size_t>(scores.score_kind))},
          {"classes", scores.classes},
          {"scored_class", one_score ? Json(scores.classes[scores.scored_class]) : Json()},
          {"saved_prediction", scores.saved_prediction},
          {"unlike_probabilities", scores.unlike_probabilities},
          {"columns", scores.score_columns},
          {"prediction_column", OrNull(scores.prediction_column)},
          {"pools_other_classes", scores.pools_other_classes},
          {"from_confidence", scores.from_confidence},
          {"logprobs", scores.logprobs},
          {"renames", Json(scores.renames)},
          {"replies", ReplyRuleJson(scores.replies)}};
}

PredictionSchema ReadScores(const Json& stored) {
  PredictionSchema scores{
      .layout = ParseEnum<Layout>(stored.at("layout").get<std::string>(), kLayoutNames, "layout"),
      .score_kind = ParseEnum<ScoreKind>(stored.at("kind").get<std::string>(), kKindNames, "kind")};
  stored.at("classes").get_to(scores.classes);
  stored.at("saved_prediction").get_to(scores.saved_prediction);
  stored.at("unlike_probabilities").get_to(scores.unlike_probabilities);
  stored.at("columns").get_to(scores.score_columns);
  scores.prediction_column = OptionalAt<std::string>(stored, "prediction_column");
  stored.at("pools_other_classes").get_to(scores.pools_other_classes);
  stored.at("from_confidence").get_to(scores.from_confidence);
  if (scores.layout == Layout::kOneScore) {
    const auto scored =
        std::ranges::find(scores.classes, stored.at("scored_class").get<std::string>());
    scores.scored_class = static_cast<int32_t>(scored - scores.classes.begin());
  }
  // Version 1 has none of the rest.
  scores.logprobs = stored.value("logprobs", false);
  if (stored.contains("renames")) stored.at("renames").get_to(scores.renames);
  if (const Json replies = stored.value("replies", Json()); !replies.is_null())
    scores.replies = ReadReplyRule(replies);
  return scores;
}

}  // namespace neural::policy
