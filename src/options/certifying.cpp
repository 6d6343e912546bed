// The options of threshold.
#include "neural/metrics/goals.h"
#include "neural/workflows/choose_threshold.h"
#include "options/jobs.h"

namespace neural::options {
namespace {

void DeclarePromise(OptionList& list, metrics::CertifyOptions& options) {
  list.Group("Promise");
  list.Switch("per-class", options.per_class, "A threshold for each predicted class");
  list.Add("by", "COLUMN", options.by, "A threshold for each value of this column");
  list.Switch("each", options.each, "Let each of those promises stand alone");
  list.Add("group", "COLUMN", options.group, "Rows that share this value are not independent");
  list.Add("group-cap", "M", options.group_cap, "The most rows that a group counts as; default 1")
      .Needs("group");
  list.Switch("calibrate", options.calibrate,
              "Fit a temperature and biases on a quarter of the rows first");
  list.Add("seed", "N", options.seed, "Picks the rows of groups and of --calibrate; default 0");
}

}  // namespace

void Declare(OptionList& list, metrics::ThresholdTarget& target) {
  list.Group("Target (one, or for a triage --precision with --npv or --recall)");
  auto& goals = list.Gather<metrics::Goals>(
      [&target](const metrics::Goals& given) { target = WithGoals(given, target); });
  list.Add("precision", "P", goals.precision, "Accept all that this precision allows");
  list.Add("recall", "R", goals.recall, "Accept no more than this recall needs");
  list.Add("npv", "Q", goals.npv, "Reject low scores, with this share of them negative");
  list.Add("coverage", "C", goals.coverage, "Accept this share of the rows; no guarantee");
  list.Switch("best-f1", goals.best_f1, "The highest F1 on these rows");
  list.Add("cost", "FP,FN", goals.costs, "The least cost on these rows, at these prices");
  list.Add("accuracy", "A", goals.accuracy, "With --defer-to: this share of all answers is right");
  list.Group("");
  list.Switch("independent", target.independent,
              "The rows were drawn one by one: look for no owners or copies");
  list.Switch("empirical", target.empirical, "Read it off the curve, with no guarantee");
  list.Add("level", "L", target.level, "The confidence of the guarantee; default 0.95")
      .Excludes({"empirical", "best-f1", "cost", "coverage"});
}

void Declare(OptionList& list, workflows::ThresholdJob& job) {
  Declare(list, job.target);
  list.Add("save", "POLICY.json", job.save, "Write the policy, for neural apply");
  list.Add("save-to", "MODEL", job.save_to, "Store the policy in this model, for neural predict");
  list.Switch("fresh", job.fresh, "These rows played no part in training that model")
      .Needs("save-to");
  list.Add("defer-to", "FILE", job.defer_to, "A dearer model's answers, for the rows not accepted");
  list.Add("price", "CHEAP,DEAR", job.target.prices, "What one answer of each costs")
      .Needs("defer-to");
  list.Add("report", "FILE.html", job.report, "Write a page about this decision");
  list.Add("title", "TEXT", job.title, "Of that page").Needs("report");
  list.Switch("overwrite", job.overwrite, "Replace an output that is another kind of file");
  DeclarePromise(list, job.certify);
  DeclareInput(list, job.input, job.evaluation);
}

}  // namespace neural::options
