#include "neural/metrics/certifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "core/score_type.h"
#include "measure/rows/batch_checks.h"
#include "certify/tag_holder.h"
#include "certify/per_slice.h"
#include "certify/row_holder.h"
#include "certify/target.h"
#include "certify/threshold_of_view.h"
#include "neural/core/error.h"
#include "policy/row_scorer.h"

namespace neural::metrics {
namespace {

void CheckOptionsCombine(const ThresholdTarget& target, const CertifyOptions& options) {
  target.Check();
  if (options.per_class && options.by) {
    throw Error("A row can meet only one threshold, so --per-class and --by do not combine.",
                "Give --by a column that joins the predicted class and the slice.");
  }
  if ((options.each || options.group) && !target.asks_for_guarantee()) {
    const char* flag = options.each ? "--each" : "--group";
    throw Error(
        fmt::format("{} changes what is guaranteed, and this target has no guarantee.", flag),
        fmt::format("Leave out {}, or certify a --precision, --recall or --npv.", flag));
  }
  if (options.group_cap < 1 || (options.group_cap > 1 && !options.group)) {
    throw Error(
        fmt::format("A cap of {} rows needs groups, and must be at least 1.", options.group_cap),
        "Give --group-cap a whole number, and --group its column.");
  }
  if (options.per_class && target.needs_class_view()) {
    throw Error("--per-class judges each row's answer, and rejecting needs the score of one class.",
                "Leave out --per-class, or give --precision alone.");
  }
}

void CheckFormServes(const ViewedForm& form, const CertifyOptions& options) {
  if (form.multilabel) return;
  if (options.each && !options.per_class && !options.by) {
    throw Error("--each is about several promises, and there is only one.",
                "Add --per-class or --by, or leave it out.");
  }
  if (options.per_class && form.view == View::kClass) {
    throw Error("The class view judges one class, so there is no threshold for each class.",
                "Leave out --per-class, or add --view top1.");
  }
  if (options.per_class && form.layout == Layout::kCorrectness) {
    throw Error("These predictions name no classes, so there is no threshold for each class.",
                "Save each row's predicted class too, or leave out --per-class.");
  }
  if (options.by && !form.has_slices) {
    throw Error("There is to be a threshold for each slice, and these rows have no slices.",
                "Give each row's slice with --by.");
  }
  if (options.calibrate && (form.scored_classes.size() < 2 || !form.has_probabilities())) {
    throw Error(
        "Calibration needs each class's probability or logit. On one confidence it would change no "
        "decision, and raw scores have no scale.",
        "Leave out --calibrate, or give all the classes' scores, with --logits if need be.");
  }
}

std::vector<AcceptedClass> CountAcceptedClasses(const CertificationSample& sample,
                                                const policy::Policy& policy, ScoreType type) {
  const HeldRows& rows = sample.used();
  std::vector<double> thresholds;
  thresholds.reserve(policy.rules.size());
  for (const policy::Rule& rule : policy.rules) {
    thresholds.push_back(RoundTo(type, rule.accept_from.value_or(kUndefined)));
  }
  std::vector<AcceptedClass> classes;
  classes.reserve(sample.answer_names.size());
  for (const std::string& name : sample.answer_names) classes.push_back({name});
  const std::vector<int32_t>& keys =
      policy.split == policy::Split::kClass ? rows.answers : rows.slices;
  for (size_t row = 0; row < rows.answers.size(); ++row) {
    if (!(rows.scores[row] >= thresholds[keys.empty() ? 0 : keys[row]])) continue;
    AcceptedClass& answered = classes[rows.answers[row]];
    const double weight = rows.weights.empty() ? 1 : rows.weights[row];
    (rows.positive[row] != 0 ? answered.true_positives : answered.false_positives) += weight;
  }
  return LeastPreciseFirst(std::move(classes));
}

}  // namespace

struct Certifier::State {
  void Begin(const Form& first) {
    EvaluationOptions chosen = evaluation;
    if (!chosen.view && !chosen.positive && !first.multilabel) {
      if (options.per_class) chosen.view = View::kTop1;
      if (target.needs_class_view() && first.scored_classes.size() == 2) chosen.view = View::kClass;
    }
    const ViewedForm viewed(first, chosen);
    CheckTargetFits(target,
                    {viewed.view, viewed.has_scores, viewed.has_weights, evaluation.bounded});
    CheckFormServes(viewed, options);
    if (viewed.multilabel) holder.emplace(TagHolder(viewed, options));
    if (!viewed.multilabel) holder.emplace(RowHolder(viewed, options));
    form = viewed;
  }

  // The type of the scores that are certified on.
  ScoreType UsedType() const { return policy::ComparedType(sample->policy, form->score_type); }

  Curve CurveOf(const HeldRows& rows, ScoreType type, ThreadPool& pool) const {
    return rows.ToCurve(type, form->score_kind, evaluation.bounded, pool);
  }

  ThresholdChoice ChooseByKey(const ThresholdTarget& aim, ThreadPool& pool) const {
    const HeldRows& rows = sample->used();
    const auto& names = options.per_class ? sample->answer_names : sample->slice_names;
    const std::vector<int32_t>& keys = options.per_class ? rows.answers : rows.slices;
    std::vector<int64_t> sizes(names.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      sizes[keys[row]] += aim.goal == Goal::kRecall ? rows.positive[row] : 1;
    }
    const std::vector<double> risks = options.each || !aim.asks_for_guarantee()
                                          ? std::vector(names.size(), 1 - aim.level)
                                          : RisksBySize(sizes, aim);
    const RowsByKey by_key(keys, names.size());
    const auto curve_of = [&](size_t key) {
      ThreadPool one_thread(1);
      return CurveOf(rows.Pick(by_key.Of(key)), UsedType(), one_thread);
    };
    return ChooseForSlices(names, risks, curve_of, aim, pool);
  }

  ThresholdChoice Choose(const ThresholdTarget& aim, ThreadPool& pool) const {
    if (form->multilabel) {
      const auto curve_of = [&](size_t tag) {
        ThreadPool one_thread(1);
        return CurveOf(sample->tags[tag], UsedType(), one_thread);
      };
      return ChooseForTags(sample->answer_names, curve_of, aim, options.each, pool);
    }
    if (options.per_class || options.by) return ChooseByKey(aim, pool);
    // A cap far above the groups' sizes can leave no row.
    if (sample->used().size() == 0) {
      ThresholdChoice nothing{.target = aim, .shortfall = Shortfall{}};
      if (aim.reject) nothing.reject_shortfall = Shortfall{};
      return nothing;
    }
    return ChooseThreshold(CurveOf(sample->used(), UsedType(), pool), aim);
  }

  double SingleCoverage(ThresholdTarget aim, ThreadPool& pool) const {
    aim.reject.reset();
    aim.advise = false;
    const ThresholdChoice single =
        ChooseThreshold(CurveOf(sample->given, form->compared_type(), pool), aim);
    return Ratio(single.outcomes.accepted() + single.rejection.rows(), single.outcomes.rows());
  }

  EvaluationOptions evaluation;
  ThresholdTarget target;
  CertifyOptions options;
  int64_t skipped_rows = 0;
  std::optional<ViewedForm> form;                            // From the first row on.
  std::optional<std::variant<RowHolder, TagHolder>> holder;  // Until the first Certify(),
  std::optional<CertificationSample> sample;                 // and after it.
};

Certifier::Certifier(EvaluationOptions evaluation, ThresholdTarget target, CertifyOptions options)
    : state_(std::make_unique<State>()) {
  CheckOptionsCombine(target, options);
  state_->evaluation = std::move(evaluation);
  state_->target = target;
  state_->options = std::move(options);
}

Certifier::Certifier(Certifier&& other) noexcept = default;
Certifier& Certifier::operator=(Certifier&& other) noexcept = default;
Certifier::~Certifier() = default;

void Certifier::Add(const PredictionBatch& batch, ThreadPool& pool,
                    std::span<const std::string_view> groups) {
  State& state = *state_;
  if (state.sample) throw Error("Rows cannot be added once they have been certified on.");
  if (batch.rows() > 0 || batch.scores.rows > 0) {
    CheckBatch(batch, pool);
    if (state.options.group) CheckLength("groups", groups.size(), batch.rows());
    if (!state.options.group && !groups.empty()) {
      throw Error("The rows come with groups, but the options name no group column.");
    }
    const Form form = Form::Of(batch);
    if (!state.form) state.Begin(form);
    state.form->RequireSame(form);
    std::visit([&](auto& holder) { holder.Add(batch, groups, pool); }, *state.holder);
  }
  state.skipped_rows += batch.skipped_rows;
}

ThresholdChoice Certifier::Certify(ThreadPool& pool) { return Certify(state_->target, pool); }

ThresholdChoice Certifier::Certify(const ThresholdTarget& target, ThreadPool& pool) {
  State& state = *state_;
  const CertifyOptions& options = state.options;
  if (!state.form) {
    throw Error(state.skipped_rows > 0 ? "Every row is invalid, so there is nothing to measure."
                                       : "There are no rows to measure.");
  }
  CheckOptionsCombine(target, options);
  CheckTargetFits(target,
                  {state.form->view, true, state.form->has_weights, state.evaluation.bounded});
  if (state.holder) {
    state.sample = std::visit([&](auto& holder) { return holder.Finish(pool); }, *state.holder);
    state.holder.reset();
  }

  ThresholdChoice choice = state.Choose(target, pool);
  choice.view = state.form->view;
  choice.positive = state.sample->policy.positive;
  choice.weighted_rows = state.form->has_weights;
  choice.bounded = state.evaluation.bounded;
  choice.sample = state.sample->figures;
  SettleView(state.UsedType(), choice);
  if ((state.sample->drawn || !choice.slices.empty() || target.reject) && !state.form->multilabel) {
    choice.single_coverage = state.SingleCoverage(target, pool);
  }

  policy::Policy& policy = choice.policy.emplace(state.sample->policy);
  policy.rules = RulesOf(choice);
  policy.promise = PromiseOf(target);
  policy.promise.each = options.each;
  policy.promise.group = options.group;
  policy.promise.group_cap = options.group_cap;
  choice.by_predicted_class = CountAcceptedClasses(*state.sample, policy, state.UsedType());
  return choice;
}

}  // namespace neural::metrics
