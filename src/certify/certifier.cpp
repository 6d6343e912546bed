#include "neural/metrics/certifier.h"

#include <fmt/format.h>

#include <utility>
#include <variant>

#include "certify/choosing/chosen_policy.h"
#include "certify/choosing/target.h"
#include "certify/gathering/gather.h"
#include "core/text.h"
#include "measure/rows/batch_checks.h"
#include "measure/rows/output_watch.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

void CheckOptionsCombine(const ThresholdTarget& target, const CertifyOptions& options) {
  target.Check();
  if (options.per_class && options.by) {
    throw Error("A row can meet only one threshold, so --per-class and --by do not combine.",
                "Give --by a column that joins the predicted class and the slice.", "by");
  }
  if ((options.each || options.group) && !target.asks_for_guarantee()) {
    const char* flag = options.each ? "--each" : "--group";
    throw Error(
        fmt::format("{} changes what is guaranteed, and this target has no guarantee.", flag),
        fmt::format("Leave out {}, or certify a --precision, --recall or --npv.", flag),
        "precision");
  }
  if (options.group && target.independent) {
    throw Error("--group says that some rows belong together, and --independent that none do.",
                "Give only one of them.", "group");
  }
  if (target.defers() && (options.per_class || options.by || options.calibrate)) {
    throw Error("Deferring makes one promise for all answers, as the two models give them.",
                "Leave out --per-class, --by and --calibrate.", "per-class");
  }
  if (options.group_cap < 1 || (options.group_cap > 1 && !options.group)) {
    throw Error(
        fmt::format("A cap of {} rows needs groups, and must be at least 1.", options.group_cap),
        "Give --group-cap a whole number, and --group its column.", "group-cap");
  }
  if (options.per_class && target.needs_class_view()) {
    throw Error("--per-class judges each row's answer, and rejecting needs the score of one class.",
                "Leave out --per-class, or give --precision alone.", "per-class");
  }
}

void CheckFormServes(const ViewedForm& form, const CertifyOptions& options) {
  if (form.multilabel) return;
  if (options.each && !options.per_class && !options.by) {
    throw Error("--each is about several promises, and there is only one.",
                "Add --per-class or --by, or leave it out.", "per-class");
  }
  if (options.per_class && form.view == View::kClass) {
    throw Error("The class view judges one class, so there is no threshold for each class.",
                "Leave out --per-class, or add --view top1.", "per-class");
  }
  if (options.per_class && form.layout == Layout::kCorrectness) {
    throw Error("These predictions name no classes, so there is no threshold for each class.",
                "Save each row's predicted class too, or leave out --per-class.", "per-class");
  }
  if (options.by && !form.has_slices) {
    throw Error("There is to be a threshold for each slice, and these rows have no slices.",
                "Give each row's slice with --by.", "by");
  }
  if (options.calibrate && (form.scored_classes.size() < 2 || !form.has_probabilities())) {
    throw Error(
        "Calibration needs each class's probability or logit. On one confidence it would change no "
        "decision, and raw scores have no scale.",
        "Leave out --calibrate, or give all the classes' scores, with --logits if need be.",
        "calibrate");
  }
}

}  // namespace

struct Certifier::State {
  void Begin(const Form& first, bool has_dear_model) {
    EvaluationOptions chosen = evaluation;
    if (target.defers() && !chosen.view && !first.multilabel) chosen.view = View::kTop1;
    if (!chosen.view && !chosen.positive && !first.multilabel) {
      if (options.per_class) chosen.view = View::kTop1;
      if (TakesClassView(target, first.scored_classes.size())) chosen.view = View::kClass;
    }
    const ViewedForm viewed(first, chosen);
    CheckTargetFits(target, {viewed.view, viewed.has_scores, viewed.has_weights, evaluation.bounded,
                             has_dear_model});
    CheckFormServes(viewed, options);
    if (viewed.multilabel) holder.emplace(TagHolder(viewed, options));
    if (!viewed.multilabel) holder.emplace(RowHolder(viewed, options));
    form = viewed;
  }

  void Add(const PredictionBatch& batch, std::span<const std::string_view> groups,
           std::span<const uint8_t> dear_right, ThreadPool& pool) {
    if (evidence) throw Error("Rows cannot be added once they have been certified on.");
    if (batch.rows() > 0 || batch.scores.rows > 0) {
      CheckBatch(batch, pool);
      if (!groups.empty()) CheckLength("groups", groups.size(), batch.rows());
      if (!options.group && !groups.empty()) {
        throw Error("The rows come with groups, but the options name no group column.");
      }
      const Form own = Form::Of(batch);
      if (!form) Begin(own, !dear_right.empty());
      form->RequireSame(own);
      CheckLength("answers of a dear model", dear_right.size(), target.defers() ? batch.rows() : 0);
      facts.Add(batch, groups, dear_right);
      output.Add(batch, pool);
      std::visit([&](auto& rows) { rows.Add(batch, pool); }, *holder);
    }
    skipped_rows += batch.skipped_rows;
  }

  policy::Policy PolicyWithoutRules() const {
    std::optional<std::string> positive;
    if (form->positive_class >= 0) positive = form->scored_classes[form->positive_class];
    policy::Policy policy = PolicyForOutput(output.Describe(*form), positive, options.calibrate);
    if (options.per_class) policy.split = policy::Split::kClass;
    if (options.by) policy.split = policy::Split::kColumn;
    policy.by = options.by.value_or("");
    policy.defers = target.defers();
    policy.promise.each = options.each;
    policy.promise.group_cap = options.group_cap;
    return policy;
  }

  Evidence Gather(ThreadPool& pool) {
    auto* rows = std::get_if<RowHolder>(&*holder);
    if (rows != nullptr && rows->SlicesByLabel()) {
      throw Error(
          fmt::format("The slices of {} are the true classes, which new rows will not have.",
                      Quoted(*options.by)),
          "Give --by a column that is known beforehand. For a threshold for each "
          "predicted class, use --per-class.",
          "by");
    }
    Evidence gathered{.policy = PolicyWithoutRules(),
                      .type = form->compared_type(),
                      .weighted = form->has_weights,
                      .bounded = evaluation.bounded && !target.defers(),
                      .figures = {.skipped_rows = skipped_rows}};
    facts.Describe(gathered);
    if (rows != nullptr) {
      GatherRows(*rows, facts, options, target.independent, gathered, pool);
    } else {
      GatherTags(std::get<TagHolder>(*holder), facts, options, target.independent, gathered, pool);
    }
    holder.reset();
    return gathered;
  }

  EvaluationOptions evaluation;
  ThresholdTarget target;
  CertifyOptions options;
  RowFacts facts = {options, target.independent};
  OutputWatch output;
  int64_t skipped_rows = 0;
  std::optional<ViewedForm> form;                            // From the first row on.
  std::optional<std::variant<RowHolder, TagHolder>> holder;  // Until the first Certify(),
  std::shared_ptr<const Evidence> evidence;                  // and after it.
};

Certifier::Certifier(EvaluationOptions evaluation, ThresholdTarget target, CertifyOptions options) {
  CheckOptionsCombine(target, options);
  state_ =
      std::make_unique<State>(State{std::move(evaluation), std::move(target), std::move(options)});
}

Certifier::Certifier(Certifier&& other) noexcept = default;
Certifier& Certifier::operator=(Certifier&& other) noexcept = default;
Certifier::~Certifier() = default;

void Certifier::Add(const PredictionBatch& batch, ThreadPool& pool,
                    std::span<const std::string_view> groups) {
  state_->Add(batch, groups, {}, pool);
}

void Certifier::AddWithDearModel(const PredictionBatch& batch, std::span<const uint8_t> dear_right,
                                 ThreadPool& pool) {
  state_->Add(batch, {}, dear_right, pool);
}

ThresholdChoice Certifier::Certify(ThreadPool& pool) {
  State& state = *state_;
  if (!state.form) {
    throw Error(state.skipped_rows > 0 ? "Every row is invalid, so there is nothing to measure."
                                       : "There are no rows to measure.");
  }
  if (!state.evidence) state.evidence = std::make_shared<const Evidence>(state.Gather(pool));
  return ChooseOn(state.evidence, state.target, pool);
}

}  // namespace neural::metrics
