// The options of label.
#include "neural/workflows/labelling.h"

#include "options/jobs.h"

namespace neural::options {

void Declare(OptionList& list, workflows::LabellingJob& job) {
  list.Group("What the labels are for (one of these)");
  list.Add("precision", "P", job.precision, "To certify this precision");
  list.Switch("marked", job.marked, "To audit: the rows that apply --audit marked");
  list.Switch("review", job.review, "To decide the rows that went to review");
  list.Group("");
  list.Add("answers", "FILE.csv", job.answers, "Holds the answers so far, and gets the new ones");
  list.Add("show", "A,B", job.show, "The columns that the labeller sees").CommandOnly();
  list.Add("data", "FILE", job.data, "Holds those columns, and is joined by --id").CommandOnly();
  list.Group("Promise");
  list.Add("positive", "CLASS", job.input.positive, "Accept rows of this class alone");
  list.Switch("per-class", job.per_class, "A threshold for each predicted class");
  list.Add("level", "L", job.level, "The confidence of the guarantee; default 0.95");
  list.Add("seed", "N", job.seed, "Decides the order of the rows; default 0");
  list.Add("group", "COLUMN", job.group, "Rows that share this value count as one");
  list.Switch("independent", job.independent, "The rows were drawn one by one").Excludes({"group"});
  list.Add("policy", "POLICY", job.policy,
           "That wrote the log, so that the new one can replace it");
  list.Group("Input");
  list.Add("label", "COLUMN", job.input.label, "The labels that the pool has already");
  list.Add("labels", "FILE", job.input.labels_file, "Those labels, in another file")
      .Keyword("labels_file");
  DeclareScores(list, job.input);
  DeclareReading(list, job.input);
}

void Declare(OptionList& list, workflows::LabellingStep& step) {
  list.Group("By files, with no page");
  list.Add("add", "FILE", step.add,
           "Take a sheet, an export, or ids and labels; repeat it for each file")
      .Repeated();
  list.Add("next", "N", step.next, "Write the next N rows to label");
  list.Add("out", "FILE", step.out, "Where: a sheet (.csv), or Label Studio's tasks (.json)");
  list.Switch("status", step.status, "Only say what is certified so far");
  list.Group("");
  list.Add("save", "POLICY.json", step.save, "Write the policy, for neural apply");
  list.Add("save-to", "MODEL", step.save_to, "Store the policy in this model, for neural predict");
  list.Switch("overwrite", step.overwrite, "Replace a file that would otherwise be refused");
}

}  // namespace neural::options
