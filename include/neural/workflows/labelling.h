#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/labels.h"
#include "neural/io/prediction_reader.h"
#include "neural/policy/policy.h"
#include "neural/workflows/row_reader.h"

// Chooses the rows to label, keeps their answers, and certifies a policy from them at any moment.
// docs/labelling.md is its manual.
namespace neural::workflows {

// Each field is the flag of `neural label` of the same name.
struct LabellingJob {
  std::vector<std::string> paths;  // The pool: predictions, or a log of `apply`.
  RowReader read;                  // If set, the rows come from here and not from `paths`.
  io::InputOptions input;          // Its `positive` asks for the class view.

  // What the labels are for: exactly one of these three.
  std::optional<double> precision;
  bool marked = false;
  bool review = false;

  double level = 0.95;
  uint64_t seed = 0;
  bool per_class = false;
  std::optional<std::string> group;
  bool independent = false;
  std::optional<std::string> policy;  // That wrote the log, or its model.

  std::vector<std::string> show;
  std::optional<std::string> data;
  // Read if it is there, and written after each change. Without one, answers stay in memory.
  std::optional<std::string> answers;
};

struct LabelAnswer {
  std::string id;
  std::string label;     // A class, kSkippedLabel or kOtherLabel. An empty one is no answer.
  std::string labeller;  // Who gave it. The same answer from the same labeller counts once.
  std::string time;      // Empty for now.
  bool saw_model = false;
  std::string place;  // Where it stands, for messages, as in "sheet.csv, line 12".
};

// What a labeller sees of a row.
struct ShownRow {
  struct Cell {
    std::string column;
    std::string text;
    std::string picture;  // The path of the file that the text names, in a column of pictures.
  };
  struct Suggestion {
    std::string label;
    std::string confidence;
  };
  std::string id;
  std::vector<Cell> cells;
  std::vector<Suggestion> shortlist;  // Only in a review.
};

struct LabellingStatus {
  int64_t rows = 0;      // Of the pool, or that wait for a label when nothing is certified.
  int64_t answered = 0;  // Rows, the skipped ones too.
  int64_t skipped = 0;
  int64_t disputed = 0;       // Open, since their answers disagree.
  bool is_exhausted = false;  // No row is left that is worth a label.

  std::optional<double> precision;  // That was asked for. Without it, the rest is unset.
  double level = 0.95;
  std::optional<policy::Policy> policy;  // Once something is certified.
  std::optional<double> threshold;       // The lowest score that it takes, where there is one.
  double coverage = 0;                   // Of the pool.
  std::optional<double> gain;            // The coverage that 100 more labels add on average.

  bool met() const { return policy.has_value(); }
};

// One thread at a time may use it.
class Labelling {
 public:
  // Reads the pool and the answers so far. Throws Error where those were given for another pool,
  // seed or target.
  Labelling(const LabellingJob& job, ThreadPool& pool, const Progress& progress = {});
  Labelling(Labelling&& other) noexcept;
  Labelling& operator=(Labelling&& other) noexcept;
  ~Labelling();

  const std::string& id_column() const;
  const std::vector<std::string>& classes() const;
  std::vector<std::string> shown_columns() const;
  bool is_review() const;
  // The answers of a log may also be about rows of other days.
  bool Holds(const std::string& id) const;

  // The ids of up to `count` rows to label next, but for those that are `pending` with someone.
  std::vector<std::string> Next(size_t count, std::span<const std::string> pending = {});

  // These throw Error for an unknown id or class, and change nothing then. A change is on the disk
  // when they return.
  ShownRow Show(const std::string& id) const;
  void Add(std::span<const LabelAnswer> answers);
  // Takes the place of that labeller's answers for the row; with no label, it only removes them.
  void Mend(const LabelAnswer& answer);

  // Oldest first.
  const std::vector<LabelAnswer>& answers() const;

  // From all answers, or from only the first so many.
  LabellingStatus Status(std::optional<size_t> first_answers = {});
  // The coverage after each of these rising counts of answers.
  std::vector<double> CoverageAfter(std::span<const size_t> answer_counts) const;

  // Writes an answers file, and takes the answers of one in place of the present ones.
  void Save(const std::string& path, bool overwrite = false) const;
  void Load(const std::string& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The answers in a sheet, in an export of Label Studio, in any table of ids and labels, or in a
// batch job's replies. A reply that failed, or is none of the pool's classes, gives no answer.
std::vector<LabelAnswer> ReadLabelAnswers(const std::string& path, const Labelling& labelling,
                                          const io::InputOptions& reading, ThreadPool& pool,
                                          const Progress& progress = {});

// The rest of what `neural label` is told when it serves no page.
struct LabellingStep {
  std::vector<std::string> add;
  std::optional<size_t> next;
  std::optional<std::string> out;
  std::optional<std::string> save;
  std::optional<std::string> save_to;
  bool status = false;
  bool overwrite = false;
};

// Throws Error for an output of `step` that would replace a file that must stay.
void CheckOutputs(const LabellingJob& job, const LabellingStep& step);

// Adds answers, writes the next rows and saves the policy, as far as `step` asks, in that order.
LabellingStatus TakeStep(Labelling& labelling, const LabellingJob& job, const LabellingStep& step,
                         ThreadPool& pool, const Progress& progress = {});

// In a few sentences, and as the document of `neural label --json`.
std::string ToText(const LabellingStatus& status);
std::string ToJson(const LabellingStatus& status);

}  // namespace neural::workflows
