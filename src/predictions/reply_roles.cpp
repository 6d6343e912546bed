#include "predictions/reply_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "predictions/guess/label_rules.h"
#include "predictions/guess/truth.h"
#include "predictions/labels/allowed_answers.h"
#include "read/table/reply_columns.h"

namespace neural::io {
namespace {

using Confidence = ReplyRule::Confidence;

const ColumnFacts* PartOfReply(const Clues& clues, const ColumnFacts& answers,
                               std::string_view ending) {
  return clues.Named(answers.name() + std::string(ending));
}

Columns ColumnsOfAnswers(const Clues& clues) {
  Columns found;
  for (const ColumnFacts& column : clues.sample.columns()) {
    const std::string_view name = column.name();
    if (!name.ends_with(kOutcomeEnding) || column.ref.in_label_file()) continue;
    const ColumnFacts* answers = clues.Named(name.substr(0, name.size() - kOutcomeEnding.size()));
    if (answers != nullptr && PartOfReply(clues, *answers, kModelEnding) != nullptr &&
        PartOfReply(clues, *answers, kProbabilityEnding) != nullptr &&
        (clues.prediction == nullptr || clues.prediction == answers))
      found.push_back(answers);
  }
  return found;
}

const ColumnFacts& FindAnswers(const Clues& clues) {
  Columns found = ColumnsOfAnswers(clues);
  if (const auto& like = clues.options.like)
    Prefer(found,
           [&](const ColumnFacts& column) { return column.name() == like->prediction_column; });
  if (found.empty() && !clues.options.like) {
    clues.Stop("--answer is for the replies of a language model, and there are none",
               "If a column holds just what the model wrote, name it with --prediction.",
               "prediction");
  }
  if (found.empty()) {
    clues.Stop("the policy was made for the replies of a language model, and there are none",
               "Give the replies as the server sent them.");
  }
  if (found.size() > 1) {
    clues.Stop(fmt::format("{} each hold replies", clues.Describe(found)),
               fmt::format("Name one, as in --prediction {}.", Quoted(found.front()->name())),
               "prediction");
  }
  return *found.front();
}

// The distinct texts of a column, which may be as many as its rows.
std::vector<std::string> WordsIn(const Clues& clues, const ColumnFacts& column) {
  Dictionary words;
  for (const Chunk& chunk : clues.sample.chunks()) {
    const Column* cells = column.ref.FindIn(chunk);
    for (size_t i = 0; cells != nullptr && i < cells->words().size(); ++i) {
      if (!cells->words()[i].empty()) words.Intern(cells->words()[i]);
    }
  }
  return words.words();
}

// An answer off the list is wrong, but where all are, they are being misread.
void RequireSomeAnswer(const Clues& clues, const ColumnFacts& answers, const ReplyRule& rule) {
  const std::vector<std::string> written = WordsIn(clues, answers);
  const std::vector<std::string> outcomes =
      WordsIn(clues, *PartOfReply(clues, answers, kOutcomeEnding));
  const auto occurs = [&](std::string_view outcome) {
    return std::ranges::count(outcomes, outcome) > 0;
  };
  const AllowedAnswers allowed(rule.answers);
  const auto is_allowed = [&](const std::string& answer) {
    return allowed.Find(Renamed(answer, clues.options.renames)) >= 0;
  };
  if (std::ranges::any_of(written, is_allowed)) return;
  if (occurs(kAnsweredJson)) {
    clues.Stop("the answers are JSON",
               fmt::format("Name the key of the class, as in --answer {}.",
                           Quoted(written.empty() ? "" : written.front())),
               "answer");
  }
  if (!occurs(kAnswered)) {
    clues.Stop("every reply has failed, was refused or was cut off",
               "Mend the requests, and ask again.");
  }
  if (written.empty() && rule.answer_key) {
    clues.Stop(
        fmt::format("no answer is JSON with the key {}", Quoted(*rule.answer_key)),
        "Give --answer the key of the class, or leave it out where that is the whole answer.",
        "answer");
  }
  clues.Stop(
      fmt::format("no answer is one of the classes: {} against {}", ListOfNames(written, 5),
                  ListOfNames(rule.answers)),
      "Have the model answer with the class alone, or map its spellings with --rename OLD=NEW.",
      "rename");
}

ReplyRule FindRule(const Clues& clues, const ColumnFacts& answers, const FoundTruth& truth) {
  ReplyRule rule{.answers = clues.given_classes, .answer_key = clues.options.answer};
  if (rule.answers.empty()) {
    rule.answers = truth.labels.classes.names();
    std::ranges::sort(rule.answers, NaturalLess);
  }
  if (rule.answers.empty())
    clues.Stop("without labels, nothing says which answers are allowed",
               "List them with --classes.", "classes");
  RequireSomeAnswer(clues, answers, rule);
  const std::vector<std::string> models =
      WordsIn(clues, *PartOfReply(clues, answers, kModelEnding));
  if (!models.empty()) rule.model = models.front();
  if (!clues.options.no_scores && PartOfReply(clues, answers, kProbabilityEnding)->numbers > 0)
    return rule;
  rule.confidence = Confidence::kNone;
  const std::string start = answers.name() + std::string(kStatedEnding);
  size_t most = 0;
  for (const ColumnFacts& column : clues.sample.columns()) {
    if (clues.options.no_scores || !column.name().starts_with(start) || column.numbers <= most)
      continue;
    most = column.numbers;
    rule.confidence = Confidence::kStated;
    rule.confidence_key = column.name().substr(start.size());
  }
  return rule;
}

// With two answers and --positive, the confidence is turned into the score of that class.
void SetLayout(const Clues& clues, const FoundTruth& truth, const ReplyRule& rule, Roles& roles) {
  const std::optional<PredictionSchema>& like = clues.options.like;
  std::optional<std::string> positive = clues.options.positive;
  if (like)
    positive =
        like->from_confidence ? std::optional(like->classes.at(like->scored_class)) : std::nullopt;
  const LabelRules spelling{.words_are_classes = std::ranges::any_of(rule.answers, IsWord)};
  roles.turns_confidence = positive && rule.answers.size() == 2 && roles.score_count == 1 &&
                           clues.options.score_kind != ScoreKind::kRaw;
  if (roles.turns_confidence) {
    roles.layout = Layout::kOneScore;
    roles.labels = RulesForTwoClasses(clues, truth, {}, *positive, spelling);
    return;
  }
  roles.layout = roles.score_count == 0 ? Layout::kNoScores : Layout::kConfidence;
  roles.labels = RulesForOpenClasses(clues, truth, {}, spelling);
  if (like) roles.labels.others = OtherLabels::kAdded;
}

}  // namespace

bool AreReplies(const Clues& clues) {
  const InputOptions& options = clues.options;
  if (options.like) return options.like->replies.has_value();
  return options.answer || !ColumnsOfAnswers(clues).empty();
}

Finding<Roles> FindReplyRoles(Clues clues) {
  const InputOptions& options = clues.options;
  if (options.multilabel || options.logprobs || options.score_kind == ScoreKind::kLogit) {
    throw Error(clues.source() + ": a language model's reply gives one class and its probability.",
                "Leave out --multilabel, --logits and --logprobs.", "multilabel");
  }
  const ColumnFacts& answers = FindAnswers(clues);
  for (const ColumnFacts* column : ColumnsOfAnswers(clues)) {
    clues.Take(clues.Free([&](const ColumnFacts& part) {
      return &part == column || part.name().starts_with(column->name() + ' ');
    }));
  }
  bool is_settled = true;
  const FoundTruth truth = Adopt(FindTruth(clues), is_settled);
  ReplyRule rule = options.like ? *options.like->replies : FindRule(clues, answers, truth);
  // Later labels may allow further answers.
  is_settled &=
      options.like || (!clues.given_classes.empty() && rule.confidence == Confidence::kTokens);
  clues.given_classes = rule.answers;

  Roles roles{.truth = truth.Refs(), .prediction = answers.ref};
  std::string confidence = "they give no confidence";
  if (rule.confidence == Confidence::kTokens) {
    roles.scores = {PartOfReply(clues, answers, kProbabilityEnding)->ref};
    confidence = "the confidence is the probability of the answer's tokens";
  } else if (rule.confidence == Confidence::kStated) {
    roles.scores.emplace_back(answers.name() + std::string(kStatedEnding) + rule.confidence_key, 0,
                              false);
    confidence = "the confidence is what they state as " + Quoted(rule.confidence_key);
  }
  roles.score_count = roles.scores.size();
  SetLayout(clues, truth, rule, roles);
  if (!truth.clause.empty()) roles.clauses.push_back(truth.clause);
  roles.clauses.push_back(fmt::format("the replies{} answer {}",
                                      rule.model.empty() ? "" : " of " + Quoted(rule.model),
                                      ListOfNames(rule.answers, kMostNamesInNote)));
  roles.clauses.push_back(std::move(confidence));
  roles.replies = {std::move(rule), PartOfReply(clues, answers, kOutcomeEnding)->ref,
                   PartOfReply(clues, answers, kModelEnding)->ref};
  return {std::move(roles), is_settled};
}

}  // namespace neural::io
