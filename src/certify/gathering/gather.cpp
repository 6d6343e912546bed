#include "certify/gathering/gather.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "certify/sample/sampling.h"
#include "core/score_type.h"

namespace neural::metrics {
namespace {

// Ranks rows as the evidence says: by its type of score, and in bins if it is bounded.
RankedRows RankHeld(const HeldRows& rows, const Evidence& evidence, ThreadPool& pool) {
  const auto curve_of = [&](const HeldRows& some) {
    return some.ToCurve(evidence.type, evidence.policy.scores.score_kind, evidence.bounded, pool);
  };
  if (rows.undecidable.empty()) return {curve_of(rows)};
  return {curve_of(rows.Where([&](size_t row) { return rows.undecidable[row] == 0; })),
          curve_of(rows.Where([&](size_t row) { return rows.undecidable[row] != 0; }))};
}

void AddDearSample(HeldRows rows, const Evidence& evidence, Part& part, ThreadPool& pool) {
  rows.positive = rows.dear_right;
  part.dear.push_back(RankHeld(rows, evidence, pool));
}

// Gives each part its share of these rows, as its next sample.
void AddSample(const HeldRows& rows, Evidence& evidence, ThreadPool& pool) {
  std::vector<Part>& parts = evidence.parts;
  if (evidence.policy.split == policy::Split::kNone) {
    parts.front().samples.push_back(RankHeld(rows, evidence, pool));
    if (evidence.policy.defers) AddDearSample(rows, evidence, parts.front(), pool);
    return;
  }
  const RowsByKey by_part(
      evidence.policy.split == policy::Split::kClass ? rows.answers : rows.slices, parts.size());
  pool.ParallelFor(parts.size(), [&](size_t part) {
    ThreadPool one_thread(1);
    parts[part].samples.push_back(RankHeld(rows.Pick(by_part.Of(part)), evidence, one_thread));
  });
}

// Only the option `group`, which is the first key, has a cap.
HeldRows DrawForKey(const HeldRows& rows, size_t key, const CertifyOptions& options,
                    uint64_t seed) {
  return rows.Pick(
      OneRowOfEachGroup(rows, rows.groups[key], key == 0 ? options.group_cap : 1, seed));
}

std::vector<AcceptedClass> CountAcceptedClasses(const NamedRows& named,
                                                const policy::Policy& policy, ScoreType type) {
  const HeldRows& rows = named.rows;
  std::vector<double> limits;
  limits.reserve(policy.rules.size());
  for (const policy::Rule& rule : policy.rules) {
    limits.push_back(RoundTo(type, rule.accept_from.value_or(kUndefined)));
  }
  std::vector<AcceptedClass> classes;
  classes.reserve(named.answer_names.size());
  for (const std::string& name : named.answer_names) classes.push_back({name});
  const std::vector<int32_t>& parts =
      policy.split == policy::Split::kClass ? rows.answers : rows.slices;
  for (size_t row = 0; row < rows.answers.size(); ++row) {
    if (!rows.undecidable.empty() && rows.undecidable[row] != 0) continue;
    if (!(rows.scores[row] >= limits[parts.empty() ? 0 : parts[row]])) continue;
    AcceptedClass& answered = classes[rows.answers[row]];
    const double weight = rows.weights.empty() ? 1 : rows.weights[row];
    (rows.positive[row] != 0 ? answered.true_positives : answered.false_positives) += weight;
  }
  return classes;
}

void NameParts(const NamedRows& named, Evidence& evidence) {
  const policy::Split split = evidence.policy.split;
  if (split == policy::Split::kNone) return evidence.parts.resize(1);
  for (const std::string& name :
       split == policy::Split::kClass ? named.answer_names : named.slice_names) {
    evidence.parts.push_back({name});
  }
}

}  // namespace

void GatherRows(RowHolder& holder, const RowFacts& facts, const CertifyOptions& options,
                bool independent, Evidence& evidence, ThreadPool& pool) {
  NamedRows named = holder.Finish();
  HeldRows& rows = named.rows;
  rows = facts.Join(std::move(rows));
  NameParts(named, evidence);
  std::vector<RowKey>& keys = evidence.figures.keys;

  const bool is_plain = evidence.policy.split == policy::Split::kNone && !options.calibrate;
  if (is_plain) AddSample(rows, evidence, pool);
  const Curve& given = (is_plain ? evidence.parts[0].samples[0]
                                 : evidence.plain.emplace(RankHeld(rows, evidence, pool)))
                           .decidable;
  const bool copied = !independent && keys.empty() && MayShowCopies(evidence) &&
                      LookCopied(given, evidence.policy.scores.score_kind);
  const bool draws = copied || !keys.empty() || options.calibrate;
  const uint64_t seed = draws ? SeedForSample(options.seed, given) : 0;

  if (options.calibrate) {
    Groups groups = copied ? GroupsByScore(rows.scores) : Groups();
    if (!keys.empty()) groups = rows.groups.front();
    rows = holder.Calibrate(rows, groups, seed, evidence.policy, pool);
    evidence.type = ScoreType::kFloat64;
    evidence.figures.rows_used = std::ssize(rows.scores);
    evidence.figures.calibration_rows = evidence.figures.rows - evidence.figures.rows_used;
  }
  if (!is_plain) AddSample(rows, evidence, pool);
  for (size_t key = 0; key < keys.size(); ++key) {
    const HeldRows drawn = DrawForKey(rows, key, options, seed);
    keys[key].rows_used = std::ssize(drawn.scores);
    AddSample(drawn, evidence, pool);
  }
  if (copied) AddDrawByScore(evidence, seed);

  if (rows.answers.empty()) return;
  rows.groups.clear();
  evidence.count_classes = [kept = std::make_shared<const NamedRows>(std::move(named)),
                            type = evidence.type](const ThresholdChoice& choice) {
    return CountAcceptedClasses(*kept, *choice.policy, type);
  };
}

void GatherTags(TagHolder& holder, const RowFacts& facts, const CertifyOptions& options,
                bool independent, Evidence& evidence, ThreadPool& pool) {
  const std::vector<std::string>& tags = evidence.policy.scores.classes;
  std::vector<RowKey>& keys = evidence.figures.keys;
  for (size_t tag = 0; tag < tags.size(); ++tag) {
    const HeldRows all = facts.Join(holder.Finish(tag));
    const HeldRows rows =
        all.Where([&all](size_t row) { return all.positive[row] != kUnknownTag; });
    Part& part = evidence.parts.emplace_back(Part{tags[tag]});
    part.samples.push_back(RankHeld(rows, evidence, pool));
    for (size_t key = 0; key < keys.size(); ++key) {
      const uint64_t seed = SeedForSample(options.seed, part.samples.front().decidable);
      const HeldRows drawn = DrawForKey(rows, key, options, seed);
      keys[key].rows_used = std::max<int64_t>(keys[key].rows_used, std::ssize(drawn.scores));
      part.samples.push_back(RankHeld(drawn, evidence, pool));
    }
  }
  if (!independent) LookForCopies(evidence, options.seed);
}

}  // namespace neural::metrics
