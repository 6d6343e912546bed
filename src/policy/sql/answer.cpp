#include "policy/sql/answer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "core/score_checks.h"
#include "core/softmax.h"
#include "neural/core/error.h"
#include "policy/output_names.h"

namespace neural::policy {
namespace {

using Expressions = std::vector<std::string>;

// Postgres fails where the result is too small for a float64.
std::string SqlExp(const std::string& power) {
  return fmt::format("CASE WHEN {0} < -700 THEN 0e0 ELSE EXP({0}) END", power);
}

class SqlScorer {
 public:
  SqlScorer(const Policy& policy, const SqlColumns& columns, SqlQuery& query)
      : policy_(policy), form_(policy.scores), query_(query), dialect_(query.dialect()) {
    ReadScoreColumns(columns.scores);
    if (columns.prediction) ReadPrediction(*columns.prediction);
    if (form_.from_confidence) TurnConfidence();
    valid_ = query_.Let("valid", JoinedSql(conditions_, " AND "));
  }

  SqlAnswer Answer() {
    if (!form_.classes.empty() && policy_.split != Split::kTag) return AnswerAmongClasses();
    SqlAnswer answer{saved_.empty() ? "NULL" : IfValid(saved_)};
    for (const std::string& score : scores_) answer.confidences.push_back(IfValid(OwnScore(score)));
    return answer;
  }

 private:
  bool has_logits() const { return form_.score_kind == ScoreKind::kLogit; }

  std::string IfValid(const std::string& value) const {
    return fmt::format("CASE WHEN {} THEN {} END", valid_, value);
  }

  Expressions LetEach(std::string_view name, Expressions values) {
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = query_.Let(fmt::format("{}{}", name, i + 1), values[i]);
    }
    return values;
  }

  void ReadScoreColumns(const std::vector<std::string>& names) {
    const size_t count = ScoresInRow(form_);
    for (size_t i = 0; i < count; ++i) {
      scores_.push_back(dialect_.AsNumber(names.size() == count
                                              ? query_.Column(names[i])
                                              : dialect_.Item(query_.Column(names[0]), i)));
    }
    scores_ = LetEach("score", scores_);
    if (form_.logprobs) {
      for (std::string& score : scores_) {
        score = fmt::format("CASE WHEN {} <= 1 THEN {} END", score, SqlExp(score));
      }
      scores_ = LetEach("probability", scores_);
    }
    // Engines that have NaN put it above every number.
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    for (const std::string& score : scores_) {
      conditions_.push_back(form_.score_kind == ScoreKind::kProbability
                                ? fmt::format("{} BETWEEN {} AND {}", score, -kProbabilitySlack,
                                              1 + kProbabilitySlack)
                                : fmt::format("{} {} {}", score, has_logits() ? "<" : "<=",
                                              dialect_.Number(kInfinity)));
    }
    if (has_logits() && count > 1 && policy_.split != Split::kTag) {
      conditions_.push_back(dialect_.Greatest(scores_) + " > " + dialect_.Number(-kInfinity));
    }
  }

  void ReadPrediction(const std::string& name) {
    saved_ = query_.Let("saved", dialect_.AsText(query_.Column(name)));
    if (!form_.renames.empty()) {
      std::string cases;
      for (const auto& [from, to] : form_.renames) {
        cases += fmt::format(" WHEN {} THEN {}", dialect_.Text(from), dialect_.Text(to));
      }
      saved_ = query_.Let("renamed", fmt::format("CASE {0}{1} ELSE {0} END", saved_, cases));
    }
    if (form_.replies && !form_.replies->answers.empty()) {
      // An answer that is not allowed is no answer.
      const std::vector<std::string>& allowed = form_.replies->answers;
      const auto spelt = [&](size_t i) { return dialect_.Text(allowed[i]); };
      saved_ = query_.Let("allowed", SqlByName(saved_, NameMatcher(allowed), dialect_, spelt));
    }
    conditions_.push_back(saved_ + " <> ''");
    if (form_.classes.empty()) return;
    std::string index = SqlByName(saved_, NameMatcher(form_.classes), dialect_,
                                  [](size_t i) { return std::to_string(i); });
    if (form_.pools_other_classes)
      index = fmt::format("COALESCE({}, {})", index, 1 - form_.scored_class);
    saved_index_ = query_.Let("saved_class", index);
    conditions_.push_back(saved_index_ + " IS NOT NULL");
  }

  // The table holds the confidence in the prediction, which may be the other class.
  void TurnConfidence() {
    scores_[0] = query_.Let(
        "turned", fmt::format("CASE WHEN {0} = {1} THEN {2} ELSE {3} - {2} END", saved_index_,
                              form_.scored_class, scores_[0], has_logits() ? 0 : 1));
  }

  std::string OwnScore(const std::string& score) const {
    if (!has_logits()) return score;
    return fmt::format("CASE WHEN {0} < 0 THEN ({1}) / (1 + {1}) ELSE 1 / (1 + {2}) END", score,
                       SqlExp(score), SqlExp('-' + score));
  }

  // What the classes are ordered by.
  Expressions Ranks() {
    Expressions ranks = scores_;
    if (form_.layout == Layout::kOneScore) {
      const char* from = form_.score_kind == ScoreKind::kRaw ? "0" : "1";
      ranks.insert(ranks.begin() + (1 - form_.scored_class),
                   has_logits() ? "0e0" : fmt::format("({} - {})", from, scores_[0]));
    }
    if (!policy_.calibration) return ranks;
    for (size_t i = 0; i < ranks.size(); ++i) {
      if (!has_logits()) {
        const std::array floored = {ranks[i], dialect_.Number(kLeastProbability)};
        ranks[i] = fmt::format("LN({})", dialect_.Greatest(floored));
      }
      ranks[i] += fmt::format(" / {} + {}", dialect_.Number(policy_.calibration->temperature),
                              dialect_.Number(policy_.calibration->bias[i]));
    }
    return LetEach("logit", ranks);
  }

  // The first of equal ranks wins.
  std::string ClassOfRank(const std::string& rank, const Expressions& ranks, size_t but) const {
    std::string cases;
    for (size_t i = 0; i < ranks.size(); ++i) {
      if (i != but)
        cases += fmt::format(" WHEN {} THEN {}", ranks[i], dialect_.Text(form_.classes[i]));
    }
    return fmt::format("CASE {}{} END", rank, cases);
  }

  std::string OfSavedClass(const Expressions& values) const {
    std::string cases;
    for (size_t i = 0; i < values.size(); ++i)
      cases += fmt::format(" WHEN {} THEN {}", i, values[i]);
    return fmt::format("CASE {}{} END", saved_index_, cases);
  }

  SqlAnswer AnswerAmongClasses() {
    const Expressions ranks = Ranks();
    const bool needs_softmax = policy_.calibration || has_logits();
    const std::string top = policy_.positive && !needs_softmax
                                ? ""
                                : query_.Let("top", IfValid(dialect_.Greatest(ranks)));
    SqlAnswer answer;
    std::string own = top;
    if (policy_.positive) {
      const size_t positive =
          std::ranges::find(form_.classes, *policy_.positive) - form_.classes.begin();
      own = ranks[positive];
      answer.prediction = IfValid(dialect_.Text(*policy_.positive));
      Expressions others = ranks;
      others.erase(others.begin() + static_cast<ptrdiff_t>(positive));
      answer.best_other =
          others.empty() ? "NULL" : ClassOfRank(dialect_.Greatest(others), ranks, positive);
    } else {
      answer.prediction = ClassOfRank(top, ranks, ranks.size());
      if (form_.saved_prediction) {
        own = query_.Let("own", OfSavedClass(ranks));
        Expressions names;
        names.reserve(ranks.size());
        for (const std::string& name : form_.classes) names.push_back(dialect_.Text(name));
        answer.prediction = fmt::format("CASE WHEN {} < {} THEN {} ELSE {} END", own, top,
                                        OfSavedClass(names), answer.prediction);
      }
    }
    if (needs_softmax) {
      const auto odds = [&top](const std::string& rank) { return SqlExp(rank + " - " + top); };
      Expressions all;
      all.reserve(ranks.size());
      for (const std::string& rank : ranks) all.push_back(odds(rank));
      own = fmt::format("{} / {}", own == top ? "1e0" : odds(own), JoinedSql(all, "\n    + "));
    }
    answer.confidences = {own == top ? top : IfValid(own)};
    return answer;
  }

  const Policy& policy_;
  const PredictionSchema& form_;
  SqlQuery& query_;
  const SqlDialect& dialect_;
  Expressions scores_;
  std::string saved_;  // The saved prediction, as a text and as an index into the classes.
  std::string saved_index_;
  Expressions conditions_;  // What a row must meet to have an answer,
  std::string valid_;       // and whether it does.
};

}  // namespace

SqlColumns::SqlColumns(const Policy& policy, const SqlOptions& options) : scores(options.scores) {
  const PredictionSchema& form = policy.scores;
  if (form.replies && scores.empty()) {
    throw Error("The policy reads a language model's replies, which its SQL cannot parse.",
                "Put each answer and its confidence in the table, and name them with --scores and "
                "--prediction.",
                "scores");
  }
  if (scores.empty()) scores = form.score_columns;
  // Arrays have no names, so they go by those that `predict` would give them.
  if (scores.empty() && form.classes.empty()) scores = {kConfidenceColumn};
  if (scores.empty() && form.layout == Layout::kOneScore) {
    scores = {"p_" + form.classes[form.scored_class]};
  } else if (scores.empty()) {
    for (const std::string& name : form.classes) scores.push_back("p_" + name);
  }
  if (scores.size() != 1 && scores.size() != ScoresInRow(form)) {
    throw Error(
        fmt::format("The policy reads {} scores a row, not {}.", ScoresInRow(form), scores.size()),
        "Give --scores a column for each of its classes, in their order.", "scores");
  }
  if (form.saved_prediction || form.from_confidence || form.layout == Layout::kConfidence) {
    prediction = options.prediction.value_or(form.prediction_column.value_or(kPredictionColumn));
  }
}

SqlAnswer AddSqlAnswer(const Policy& policy, const SqlColumns& columns, SqlQuery& query) {
  return SqlScorer(policy, columns, query).Answer();
}

std::string SqlByName(const std::string& text, const NameMatcher& names, const SqlDialect& dialect,
                      const std::function<std::string(size_t)>& value_of) {
  std::map<size_t, Expressions> spellings;
  for (const auto& [spelling, index] : names.Spellings()) {
    spellings[index].push_back(dialect.Text(spelling));
  }
  std::string cases;
  for (const auto& [index, texts] : spellings) {
    const std::string value = value_of(index);
    if (value.empty()) continue;
    cases += fmt::format("\n    WHEN {} IN ({}) THEN {}", text, fmt::join(texts, ", "), value);
  }
  return cases.empty() ? "NULL" : fmt::format("CASE{} END", cases);
}

}  // namespace neural::policy
