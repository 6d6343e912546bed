// The options of eval and compare.
#include "neural/workflows/compare.h"
#include "neural/workflows/evaluate.h"
#include "options/jobs.h"

namespace neural::options {

void Declare(OptionList& list, workflows::EvaluationJob& job) {
  list.Add("thresholds", "A,B", job.evaluation.thresholds,
           "Where to count; default 0.1,0.15,0.25,0.5,0.75,0.9,0.99");
  list.Add("by", "COLUMN", job.input.by, "Also measure each group of this column; may be repeated")
      .Repeated();
  list.Add("bins", "N", job.evaluation.bins, "Calibration bins; default 15");
  list.Switch("bounded", job.evaluation.bounded,
              "Use fixed memory for any number of rows; areas come with bounds");
  // In Python these are methods of the result.
  list.Add("curve", "FILE.csv", job.curve, "Write the counts at every distinct score")
      .CommandOnly();
  list.Add("plot", "FILE.svg", job.plot, "Draw the precision-recall curve").CommandOnly();
  list.Add("report", "FILE.html", job.report, "Write a report to explore offline").CommandOnly();
  list.Add("title", "TEXT", job.title, "The report's heading").Needs("report").CommandOnly();
  list.Switch("overwrite", job.overwrite, "Replace an output that is another kind of file")
      .CommandOnly();
  list.Add("require", "GATE", job.gates,
           "Exit 1 unless KEY[@THRESHOLD]>=X (or <=X) holds; * is every slice or class")
      .Repeated()
      .CommandOnly();
  DeclareInput(list, job.input, job.evaluation);
}

void Declare(OptionList& list, workflows::ComparisonJob& job) {
  list.Add("precision", "P", job.comparison.precision,
           "Show which accepts more at this precision; default 0.99");
  list.Add("thresholds", "A,B", job.comparison.thresholds,
           "Also compare precision, recall and coverage there");
  list.Add("by", "COLUMN", job.input.by,
           "Also compare on each group of this column of A; may be repeated")
      .Repeated();
  list.Add("group", "COLUMN", job.comparison.group, "Rows that share this value are one draw");
  list.Switch("independent", job.comparison.independent,
              "The rows were drawn one by one: look for no owners or copies");
  list.Add("report", "FILE.html", job.report, "Write a page that overlays both").CommandOnly();
  list.Add("title", "TEXT", job.title, "The page's heading").Needs("report").CommandOnly();
  list.Add("require", "GATE", job.gates,
           "Exit 1 unless METRIC.lower>=X holds; also upper, difference, p_value and <=")
      .Repeated();
  list.Switch("overwrite", job.overwrite, "Replace an output that is another kind of file")
      .CommandOnly();
  DeclareInput(list, job.input, job.comparison.evaluation);
}

}  // namespace neural::options
