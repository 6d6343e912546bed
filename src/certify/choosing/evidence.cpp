#include "certify/choosing/evidence.h"

#include <algorithm>
#include <utility>

#include "certify/bounds/per_slice.h"
#include "certify/choosing/chosen_policy.h"
#include "certify/choosing/cut.h"
#include "certify/choosing/deferral.h"
#include "certify/choosing/target.h"
#include "certify/sample/sampling.h"
#include "core/text.h"
#include "neural/core/random.h"

namespace neural::metrics {
namespace {

View ViewOfPolicy(const policy::Policy& policy) {
  return policy.positive || policy.split == policy::Split::kTag ? View::kClass : View::kTop1;
}

// The first `count` samples of a part.
std::vector<Trial> TrialsOf(std::span<const RankedRows> samples, size_t count,
                            const ThresholdTarget& target) {
  std::vector<Trial> trials;
  for (const auto& [decidable, undecidable] : samples.first(count)) {
    Trial& trial =
        trials.emplace_back(Trial{&decidable, undecidable.positives() + undecidable.negatives()});
    // In a triage a recall is about escaping rejection, as a row that a person sees does.
    (target.reject ? trial.found : trial.lost) = undecidable.positives();
  }
  return trials;
}

// The risk of each part in one trial. Each trial shares it out by its own sizes, since only one of
// them need be an independent sample.
std::vector<double> RisksOfParts(const std::vector<std::vector<Trial>>& parts, size_t trial,
                                 const policy::Policy& policy, const ThresholdTarget& target) {
  const double risk = 1 - target.level;
  std::vector<double> risks(parts.size(), risk);
  if (policy.promise.each || !target.asks_for_guarantee()) return risks;
  // The tags of a row are not independent, so each gets an equal share.
  if (policy.split == policy::Split::kTag) {
    std::ranges::fill(risks, risk / static_cast<double>(parts.size()));
    return risks;
  }
  std::vector<int64_t> sizes;
  sizes.reserve(parts.size());
  for (const std::vector<Trial>& trials : parts) {
    const Trial& own = trials[trial];
    sizes.push_back(static_cast<int64_t>(
        target.goal == Goal::kRecall ? own.positives() : own.rows() - own.undecidable));
  }
  return RisksBySize(sizes, target);
}

void AddUpSlices(ThresholdChoice& choice) {
  for (const SliceChoice& slice : choice.slices) {
    choice.outcomes.true_positives += slice.outcomes.true_positives;
    choice.outcomes.false_positives += slice.outcomes.false_positives;
    choice.outcomes.true_negatives += slice.outcomes.true_negatives;
    choice.outcomes.false_negatives += slice.outcomes.false_negatives;
    choice.rejection.negatives += slice.rejection.negatives;
    choice.rejection.positives += slice.rejection.positives;
    choice.unusual += slice.unusual;
  }
  if (std::ranges::any_of(choice.slices, &SliceChoice::met)) return;
  const auto largest = std::ranges::max_element(
      choice.slices, {}, [](const SliceChoice& slice) { return slice.outcomes.rows(); });
  choice.shortfall = {largest == choice.slices.end() ? Shortfall::Cause::kTooFewRows
                                                     : largest->shortfall->cause};
}

ThresholdChoice ChooseForParts(const Evidence& evidence, size_t samples, const CutRules& rules,
                               const ThresholdTarget& target, ThreadPool& pool) {
  std::vector<std::vector<Trial>> parts;
  parts.reserve(evidence.parts.size());
  for (const Part& part : evidence.parts) parts.push_back(TrialsOf(part.samples, samples, target));
  std::vector<std::vector<double>> risks(samples);
  for (size_t i = 0; i < samples; ++i) risks[i] = RisksOfParts(parts, i, evidence.policy, target);

  ThresholdChoice choice{.target = target, .slices = std::vector<SliceChoice>(parts.size())};
  pool.ParallelFor(parts.size(), [&](size_t part) {
    std::vector<Trial>& trials = parts[part];
    const bool has_risk =
        std::ranges::all_of(risks, [&](const auto& all) { return all[part] > 0; });
    ThresholdTarget own = target;
    // No advice for one slice: more rows or another target would change its share of the risk.
    own.advise = false;
    ThresholdChoice cut = NoCut(trials, own);
    if (has_risk) {
      own.level = 1 - risks[0][part];
      for (size_t i = 0; i < samples; ++i) trials[i].risk_factor = risks[i][part] / risks[0][part];
      cut = ChooseCut(trials, own, rules);
    }
    const bool has_level = has_risk && target.asks_for_guarantee() && trials[0].curve->size() > 0;
    choice.slices[part] = {evidence.parts[part].name,
                           has_level ? own.level : kUndefined,
                           cut.threshold,
                           cut.outcomes,
                           cut.rejection,
                           cut.shortfall,
                           cut.limit,
                           cut.unusual};
  });
  AddUpSlices(choice);
  return choice;
}

double SingleCoverage(const Evidence& evidence, ThresholdTarget target, const CutRules& rules) {
  target.reject.reset();
  target.advise = false;
  const Part& first = evidence.parts.front();
  const std::vector<Trial> all =
      TrialsOf({evidence.plain ? &*evidence.plain : first.samples.data(), 1}, 1, target);
  const ThresholdChoice single =
      target.defers() ? ChooseDeferral(all, TrialsOf(first.dear, 1, target), target, rules)
                      : ChooseCut(all, target, rules);
  return Ratio(target.goal == Goal::kNpv ? single.rejection.rows() : single.outcomes.accepted(),
               single.outcomes.rows());
}

// Those that have an accepted row.
std::vector<AcceptedClass> LeastPreciseFirst(std::vector<AcceptedClass> classes) {
  std::erase_if(classes, [](const AcceptedClass& one) {
    return one.true_positives + one.false_positives == 0;
  });
  std::ranges::sort(classes, [](const AcceptedClass& left, const AcceptedClass& right) {
    if (left.precision() != right.precision()) return left.precision() < right.precision();
    return NaturalLess(left.name, right.name);
  });
  return classes;
}

}  // namespace

void AddDrawByScore(Evidence& evidence, uint64_t seed) {
  int64_t scores = 0;
  for (Part& part : evidence.parts) {
    for (std::vector<RankedRows>* samples : {&part.samples, &part.dear}) {
      if (samples->empty()) continue;
      const RankedRows& all = samples->front();
      samples->push_back(
          {OneRowOfEachScore(all.decidable, seed), OneRowOfEachScore(all.undecidable, seed)});
    }
    const RankedRows& drawn = part.samples.back();
    const auto own = static_cast<int64_t>(drawn.decidable.size() + drawn.undecidable.size());
    scores = evidence.policy.split == policy::Split::kTag ? std::max(scores, own) : scores + own;
    seed = Random(seed).Next();
  }
  evidence.figures.keys.push_back(
      {RowKey::Kind::kScore, "", scores, scores, Ratio(evidence.figures.rows_used, scores)});
}

void LookForCopies(Evidence& evidence, uint64_t seed) {
  if (!MayShowCopies(evidence) || !evidence.figures.keys.empty()) return;
  for (const Part& part : evidence.parts) {
    const Curve& curve = part.samples.front().decidable;
    if (LookCopied(curve, evidence.policy.scores.score_kind)) {
      return AddDrawByScore(evidence, SeedForSample(seed, curve));
    }
  }
}

ThresholdChoice ChooseOn(std::shared_ptr<const Evidence> evidence, const ThresholdTarget& target,
                         ThreadPool& pool) {
  const policy::Policy& policy = evidence->policy;
  const CutRules rules = {ViewOfPolicy(policy), evidence->type, policy.scores.score_kind,
                          evidence->bounded};
  target.Check();
  CheckTargetFits(target, {rules.view, true, evidence->weighted, rules.bounded, policy.defers});
  SampleFigures figures = evidence->figures;
  if (target.independent || !target.asks_for_guarantee()) figures.keys.clear();
  for (const RowKey& key : figures.keys) {
    figures.rows_used = std::min(figures.rows_used, key.rows_used);
  }

  const size_t samples = 1 + figures.keys.size();
  const auto trials = [&](const std::vector<RankedRows>& rows) {
    return TrialsOf(rows, samples, target);
  };
  ThresholdChoice choice;
  if (policy.split != policy::Split::kNone) {
    choice = ChooseForParts(*evidence, samples, rules, target, pool);
  } else if (const Part& all = evidence->parts.front(); policy.defers) {
    choice = ChooseDeferral(trials(all.samples), trials(all.dear), target, rules);
  } else {
    choice = ChooseCut(trials(all.samples), target, rules);
  }
  choice.view = rules.view;
  choice.positive = policy.positive;
  choice.weighted_rows = evidence->weighted;
  choice.bounded = rules.bounded;
  choice.sample = std::move(figures);
  if ((evidence->plain || samples > 1 || target.reject) && policy.split != policy::Split::kTag) {
    choice.single_coverage = SingleCoverage(*evidence, target, rules);
  }
  choice.policy = PolicyOfChoice(policy, choice);
  if (evidence->count_classes) {
    choice.by_predicted_class = LeastPreciseFirst(evidence->count_classes(choice));
  }
  choice.evidence = std::move(evidence);
  return choice;
}

}  // namespace neural::metrics
