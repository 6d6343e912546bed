#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/text.h"
#include "neural/policy/sql.h"
#include "policy/audit_sample.h"
#include "policy/output_names.h"
#include "policy/sql/answer.h"

namespace neural::policy {
namespace {

struct RuleLimit {
  std::optional<double> Rule::* field;
  const char* name;
  const char* comparison;
  Action action;
};

constexpr std::array<RuleLimit, 3> kRuleLimits = {
    {{&Rule::accept_from, "accept_from", ">=", Action::kAccept},
     {&Rule::reject_up_to, "reject_up_to", "<=", Action::kReject},
     {&Rule::reject_below, "reject_below", "<", Action::kReject}}};

// `limit_of` gives an expression, or nothing where no row has that limit. A comparison with NULL is
// never true, so a row with no confidence or no rule falls through.
template <typename LimitOf>
std::string SqlDecision(const Policy& policy, const SqlQuery& query, const std::string& confidence,
                        const LimitOf& limit_of) {
  const std::string fallback = fmt::format("'{}'", Name(policy.fallback()));
  std::string cases;
  if (policy.gated) {
    cases = fmt::format("\n    WHEN LOWER({}) NOT IN ('0', '0.0', 'false', 'no') THEN {}",
                        query.dialect().AsText(query.Column(kUnusualColumn)), fallback);
  }
  for (const RuleLimit& limit : kRuleLimits) {
    const std::string value = limit_of(limit);
    if (value.empty()) continue;
    cases += fmt::format("\n    WHEN {} {} {} THEN '{}'", confidence, limit.comparison, value,
                         Name(limit.action));
  }
  return cases.empty() ? fallback : fmt::format("CASE{}\n    ELSE {} END", cases, fallback);
}

std::string SqlOfLimit(const Rule& rule, const RuleLimit& limit, const SqlDialect& dialect) {
  return rule.*limit.field ? dialect.Number(*(rule.*limit.field)) : "";
}

void AddTagDecisions(const Policy& policy, const SqlAnswer& answer, SqlQuery& query) {
  for (size_t tag = 0; tag < policy.rules.size(); ++tag) {
    const Rule& rule = policy.rules[tag];
    query.Output(fmt::format("{}_{}", kDecisionColumn, rule.name),
                 SqlDecision(policy, query, answer.confidences[tag], [&](const RuleLimit& limit) {
                   return SqlOfLimit(rule, limit, query.dialect());
                 }));
  }
}

// Returns the name of each row's decision.
std::string LetDecision(const Policy& policy, const SqlOptions& options,
                        const std::string& prediction, const std::string& confidence,
                        SqlQuery& query) {
  const SqlDialect& dialect = query.dialect();
  std::string key = prediction;
  if (policy.split == Split::kColumn) {
    key = query.Let("slice", dialect.AsText(query.Column(options.by.value_or(policy.by))));
  }
  const NameMatcher names(policy.rules);
  const auto limit_of = [&](const RuleLimit& limit) -> std::string {
    const auto of_rule = [&](size_t rule) {
      return SqlOfLimit(policy.rules[rule], limit, dialect);
    };
    if (policy.split == Split::kNone) return of_rule(0);
    const std::string value = SqlByName(key, names, dialect, of_rule);
    return value == "NULL" ? "" : query.Let(limit.name, value);
  };
  return query.Let(kDecisionColumn, SqlDecision(policy, query, confidence, limit_of));
}

// Returns the table's columns that have the name of an output, and hold something else.
std::vector<std::string> AddDecision(const Policy& policy, const SqlOptions& options,
                                     const SqlColumns& columns, const SqlAnswer& answer,
                                     SqlQuery& query) {
  const PredictionSchema& form = policy.scores;
  const std::string confidence = query.Let(kConfidenceColumn, answer.confidences[0]);
  std::string prediction = answer.prediction == "NULL"
                               ? "NULLIF('', '')"  // A text, in any engine.
                               : query.Let(kPredictionColumn, answer.prediction);
  const std::string decision = LetDecision(policy, options, prediction, confidence, query);
  if (policy.positive && policy.can_reject()) {
    prediction = fmt::format("CASE WHEN {} = '{}' THEN {} ELSE {} END", decision,
                             Name(Action::kReject), answer.best_other, prediction);
  }
  std::vector<std::string> replaced;
  const auto output = [&](const char* name, const std::string& value, const std::string& source,
                          bool says_the_same) {
    const bool is_there = options.keep.empty() && Lowercase(source) == name;
    if (is_there && says_the_same) return;
    if (is_there) replaced.push_back(source);
    query.Output(name, value);
  };
  const bool is_as_given =
      form.classes.empty() && form.score_kind != ScoreKind::kLogit && !form.logprobs;
  output(kPredictionColumn, prediction, columns.prediction.value_or(""),
         !policy.positive && !policy.calibration);
  output(kConfidenceColumn, confidence, columns.scores[0], is_as_given);
  query.Output(kDecisionColumn, decision);
  return replaced;
}

// Around the query, so that it can see the decisions and the draws of a whole group.
std::string WithMarks(const std::string& select, AuditShares shares,
                      const std::optional<std::string>& group, const SqlQuery& query) {
  const SqlDialect& dialect = query.dialect();
  std::string picked = fmt::format("{} < CASE {} WHEN '{}' THEN 0e0 WHEN '{}' THEN {} ELSE {} END",
                                   dialect.Uniform(), query.Column(kDecisionColumn),
                                   Name(Action::kReview), Name(Action::kReject),
                                   dialect.Number(shares.reject), dialect.Number(shares.accept));
  if (group) {
    picked += fmt::format("\n    AND ({0} = '' OR {1} = MIN({1}) OVER (PARTITION BY {0}))",
                          dialect.AsText(query.Column(*group)), query.Column(kDrawColumn));
  }
  // The offset keeps SQLite from drawing anew for each use.
  return fmt::format(
      "SELECT t.*,\n  CASE WHEN {} THEN 1 ELSE 0 END AS {},\n  {} AS {}\nFROM (\n{}{}\n) AS t",
      picked, dialect.Name(kSampleColumn), dialect.Now(), dialect.Name(kTimeColumn), select,
      dialect.engine() == SqlEngine::kSqlite ? " LIMIT -1 OFFSET 0" : "");
}

}  // namespace

std::string ToSql(const Policy& policy, SqlEngine engine, const SqlOptions& options) {
  policy.Check();
  if (options.audit) CheckAuditShares(policy, *options.audit);
  const SqlColumns columns(policy, options);
  SqlQuery query(SqlDialect(engine), options.table);
  const SqlAnswer answer = AddSqlAnswer(policy, columns, query);
  std::vector<std::string> replaced;
  if (policy.split == Split::kTag) {
    AddTagDecisions(policy, answer, query);
  } else {
    replaced = AddDecision(policy, options, columns, answer, query);
  }
  if (!options.audit) return query.Select(options.keep, replaced) + '\n';

  const std::optional<std::string> group = GroupColumnOf(policy, options.group);
  if (group)
    query.Output(kDrawColumn, fmt::format("FLOOR({} * {})", query.dialect().Uniform(),
                                          query.dialect().Number(kMostDraw)));
  // An audit of these rows will need these columns.
  std::vector<std::string> keep = options.keep;
  for (const std::string& name :
       {group.value_or(""), policy.split == Split::kColumn ? options.by.value_or(policy.by) : "",
        std::string(policy.gated ? kUnusualColumn : "")}) {
    if (!keep.empty() && !name.empty() && std::ranges::count(keep, name) == 0) keep.push_back(name);
  }
  return WithMarks(query.Select(keep, replaced), *options.audit, group, query) + '\n';
}

}  // namespace neural::policy
