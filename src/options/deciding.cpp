// The options of apply, predict, audit and export.
#include "neural/workflows/apply.h"
#include "neural/workflows/audit.h"
#include "neural/workflows/export.h"
#include "neural/workflows/predict.h"
#include "options/jobs.h"

namespace neural::options {
namespace {

constexpr const char* kAuditHelp =
    "Mark this share of the rows decided unseen, for checking; or accept=0.3,reject=0.03";

void DeclareReview(OptionList& list, Words& keep, workflows::ReviewOptions& review) {
  list.Add("keep", "A,B", keep, "Columns to write as they came");
  list.Add("shortlist", "K", review.shortlist, "List this many of the best classes");
  list.Add("audit", "SHARE", review.audit, policy::ParseAuditShares, kAuditHelp);
  list.Add("seed", "N", review.seed, "Picks those rows; default: 0 with an id, else new each time");
  list.Add("group", "COLUMN", review.group, "The column of the policy's groups, if newly named");
  list.Switch(
      "no-coverage-check", [&review] { review.coverage_check = false; },
      "The rows were filtered on purpose, so another share of them may be accepted");
}

void DeclareSliceColumn(OptionList& list, io::InputOptions& input) {
  list.Add(
      "by", "COLUMN", input.by, [](const std::string& name) { return Words{name}; },
      "The column of the slices, if newly named");
}

}  // namespace

void Declare(OptionList& list, workflows::ApplyJob& job) {
  DeclareReview(list, job.input.keep, job.review);
  list.Group("Input");
  DeclareScores(list, job.input);
  DeclareSliceColumn(list, job.input);
  DeclareReading(list, job.input);
}

void Declare(OptionList& list, workflows::DataFiles& files) {
  DeclareReview(list, files.keep, files.review);
  list.Group("Input");
  list.Add("label", "COLUMN", files.label, "The column of the truth, if newly named");
  list.Add("labels", "FILE", files.labels_file, "The truth, in another file")
      .Keyword("labels_file");
  DeclareReading(list, files.reading);
}

void Declare(OptionList& list, workflows::AuditJob& job) {
  list.Add("batch", "COLUMN", job.batch, "Each run of equal values is a batch; default: each file");
  list.Switch("in-order", job.in_order, "The rows are in the order of time: each is a batch");
  list.Add("wait", "N", job.options.wait, "The latest N batches may still await labels; default 0");
  list.Add("group", "COLUMN", job.group, "The column of the policy's groups, if newly named");
  list.Add("defer-to", "FILE", job.defer_to, "The answers of the model that the policy defers to");
  list.Add("level", "L", job.options.level, "False alarms have a chance of 1 - L; default 0.95");
  list.Add("detect", "P", job.options.detect,
           "Plan the checks that notice a fall to this precision");
  list.Add("within", "ROWS", job.options.within, "Plan to notice it within so many logged rows");
  list.Group("Input");
  DeclareTruth(list, job.input);
  DeclareScores(list, job.input);
  DeclareSliceColumn(list, job.input);
  DeclareReading(list, job.input);
}

void Declare(OptionList& list, workflows::ExportJob& job) {
  list.Add("onnx", "FILE", job.onnx, "The file to write").CommandOnly();
  list.Switch("overwrite", job.overwrite, "Replace an output that is another kind of file")
      .CommandOnly();
  list.Group("SQL");
  policy::SqlOptions& query = job.query;
  list.Add("sql", "ENGINE", job.sql, policy::ParseSqlEngine,
           "Print the policy as a SELECT for duckdb, postgres, sqlite or spark");
  list.Add("table", "NAME", query.table, "The table of the scores; default: predictions")
      .Needs("sql");
  list.Add("keep", "A,B", query.keep, "Its columns to give; default: all").Needs("sql");
  list.Add("audit", "SHARE", query.audit, policy::ParseAuditShares, kAuditHelp).Needs("sql");
  list.Add("scores", "A,B", query.scores,
           "The scores' columns, in the order of the policy's classes")
      .Needs("sql");
  list.Add("prediction", "COLUMN", query.prediction, "That of the predictions, if newly named")
      .Needs("sql");
  list.Add("by", "COLUMN", query.by, "That of the slices, if newly named").Needs("sql");
  list.Add("group", "COLUMN", query.group, "That of the groups, if newly named").Needs("sql");
}

}  // namespace neural::options
