#include "compare/compared_tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compare/compared_parts.h"
#include "core/row_unit.h"
#include "core/softmax.h"
#include "core/text.h"
#include "measure/tags/tag_judge.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

// For each tag of A, its place in B.
std::vector<size_t> MatchTags(const PredictionBatch& a, const PredictionBatch& b) {
  const std::vector<std::string>& ours = a.schema->classes;
  const std::vector<std::string>& theirs = b.schema->classes;
  if (!std::ranges::is_permutation(ours, theirs)) {
    throw Error(
        fmt::format("A has the tags {}, but B has {}.", ListOfNames(ours), ListOfNames(theirs)),
        "Choose the tags that both have with --scores.", "scores");
  }
  std::vector<size_t> places;
  places.reserve(ours.size());
  for (const std::string& tag : ours)
    places.push_back(std::ranges::find(theirs, tag) - theirs.begin());
  for (size_t i = 0; i < a.tags.size(); ++i) {
    const size_t row = i / ours.size();
    if (a.tags[i] == b.tags[row * ours.size() + places[i % ours.size()]]) continue;
    throw Error(fmt::format("The labels differ in the tag {}, first in {} {} of A.",
                            Quoted(ours[i % ours.size()]), RowUnit(a),
                            a.lines.empty() ? row + 1 : a.lines[row]),
                "Give both models' predictions for the same rows, in the same order.");
  }
  return places;
}

// One tag of all rows. In place of a score, each has the model's answer, 0 or 1.
RowVerdicts JudgeOneTag(const PredictionBatch& batch, size_t tag) {
  const size_t tags = batch.schema->classes.size();
  const bool has_logits = batch.schema->score_kind == ScoreKind::kLogit;
  RowVerdicts verdicts{.ranks = std::vector<double>(batch.rows())};
  if (batch.scores.columns > 0) batch.scores.Column(tag).CopyRows(0, batch.rows(), verdicts.ranks);
  for (size_t row = 0; row < batch.rows(); ++row) {
    const double score = has_logits ? Sigmoid(verdicts.ranks[row]) : verdicts.ranks[row];
    const bool answer = batch.predicted_tags.empty() ? score >= kTagCut
                                                     : batch.predicted_tags[row * tags + tag] != 0;
    verdicts.scores.push_back(answer ? 1 : 0);
    verdicts.positive.push_back(batch.tags[row * tags + tag]);
  }
  return verdicts;
}

// What the tests of the whole need of each tag.
class TagSums {
 public:
  explicit TagSums(size_t rows)
      : areas_(rows),
        known_(rows),
        wrong_{std::vector<int32_t>(rows), std::vector<int32_t>(rows)} {}

  // `share` is the tag's part in the mean of the areas; 0 where it has none.
  // `tag` has just the rows `known`.
  void Add(const PairedRows& tag, std::span<const size_t> known, double share) {
    std::vector<Influence> areas(known.size());
    for (size_t model = 0; model < 2; ++model) {
      const RowVerdicts& own = tag.models[model];
      for (size_t i = 0; i < known.size(); ++i)
        wrong_[model][known[i]] += static_cast<int>(own.scores[i] >= kTagCut) ^ own.positive[i];
      if (share > 0)
        AddInfluences(RankRows(own.ranks, own.positive), model == 0 ? share : -share, areas);
    }
    for (size_t i = 0; i < known.size(); ++i) {
      ++known_[known[i]];
      for (size_t area = 0; area < 2; ++area) areas_[known[i]][area] += areas[i][area];
    }
    pairs_ += static_cast<double>(known.size());
  }

  void TestWhole(const std::vector<Groups>& keys, Comparison& comparison) const {
    const Evaluation& a = comparison.a.evaluation;
    const Evaluation& b = comparison.b.evaluation;
    const Influence differences = {a.macro.average_precision - b.macro.average_precision,
                                   a.macro.roc_auc - b.macro.roc_auc,
                                   a.multilabel->hamming_loss - b.multilabel->hamming_loss};
    // The third place, which no tag's area needs, holds the Hamming loss. The influence of a row on
    // it is how far its own pairs lie from that mean, over the count of all pairs.
    std::vector<Influence> rows = areas_;
    for (size_t row = 0; row < rows.size(); ++row) {
      rows[row][2] = (wrong_[0][row] - wrong_[1][row] - known_[row] * differences[2]) / pairs_;
    }
    std::vector<Difference>& whole = comparison.differences;
    const AreaTests tests = TestByInfluence(differences, rows);
    RecordTest("macro.average_precision", PairedTest::kInfluence, tests.average_precision, whole);
    RecordTest("macro.roc_auc", PairedTest::kInfluence, tests.roc_auc, whole);
    RecordTest("hamming_loss", PairedTest::kInfluence, tests.aurc, whole);
    for (const Groups& groups : keys) {
      const AreaTests grouped = TestByGroups(differences, rows, groups);
      WidenTest("macro.average_precision", grouped.average_precision, whole);
      WidenTest("macro.roc_auc", grouped.roc_auc, whole);
      WidenTest("hamming_loss", grouped.aurc, whole);
    }
  }

  // A row is right when every tag is.
  PairedRows WholeRows() const {
    PairedRows rows;
    for (size_t model = 0; model < 2; ++model) {
      for (const int32_t wrong : wrong_[model])
        rows.models[model].correct.push_back(wrong == 0 ? 1 : 0);
      rows.models[model].positive = rows.models[model].correct;
    }
    return rows;
  }

 private:
  std::vector<Influence> areas_;
  std::vector<int32_t> known_;  // A row's tags whose truth is known.
  double pairs_ = 0;
  std::array<std::vector<int32_t>, 2> wrong_;  // For each model, a row's wrong tags.
};

// The rates of a tag are those at the cut, under their plain names.
void TestTag(const PairedRows& rows, ComparedPart& part, ThreadPool& pool) {
  const std::string at_cut = fmt::format("@{}", kTagCut);
  for (Difference& one : part.differences) {
    if (one.metric == "precision" || one.metric == "recall") one.metric += at_cut;
  }
  TestDifferences(rows, std::array{kTagCut}, false, part.differences, pool);
  for (Difference& one : part.differences)
    one.metric.resize(std::min(one.metric.find('@'), one.metric.size()));
}

}  // namespace

void CompareTags(const PredictionBatch& a, const PredictionBatch& b,
                 std::span<const double> thresholds, const std::vector<Groups>& groups,
                 Comparison& comparison, ThreadPool& pool) {
  if (!thresholds.empty()) {
    throw Error("Tags are compared where they are predicted, at 0.5, and by their areas.",
                "Leave out --thresholds, and @ in the gates.", "thresholds");
  }
  const std::vector<size_t> places = MatchTags(a, b);
  const Evaluation& of_a = comparison.a.evaluation;
  const Evaluation& of_b = comparison.b.evaluation;
  std::vector<Difference>& whole = comparison.differences;
  whole = WithoutUndefined(
      {{"macro.average_precision", true, of_a.macro.average_precision,
        of_b.macro.average_precision},
       {"macro.roc_auc", true, of_a.macro.roc_auc, of_b.macro.roc_auc},
       {"subset_accuracy", true, of_a.multilabel->subset_accuracy,
        of_b.multilabel->subset_accuracy},
       {"hamming_loss", false, of_a.multilabel->hamming_loss, of_b.multilabel->hamming_loss},
       {"micro.f1", true, of_a.multilabel->micro.f1, of_b.multilabel->micro.f1},
       {"macro.f1", true, of_a.macro.f1, of_b.macro.f1}});
  comparison.per_class = CompareClasses(comparison, a, b, nullptr);
  if (of_a.weighted_rows) {
    comparison.warnings.emplace_back("With weights there are no paired tests.");
    comparison.slices = CompareSlices(comparison, a, nullptr, {}, pool);
    return;
  }

  const auto has_areas = [](const ClassFigures& tag) { return !std::isnan(tag.roc_auc); };
  const double share = Ratio<double>(1, std::ranges::count_if(of_a.per_class, has_areas));
  TagSums sums(a.rows());
  for (size_t tag = 0; tag < places.size(); ++tag) {
    PairedRows rows = {{JudgeOneTag(a, tag), JudgeOneTag(b, places[tag])},
                       {ScoreType::kFloat64, ScoreType::kFloat64},
                       true,
                       groups};
    std::vector<size_t> known;
    for (size_t row = 0; row < a.rows(); ++row) {
      if (rows.models[0].positive[row] != kUnknownTag) known.push_back(row);
    }
    if (known.empty()) continue;
    if (known.size() < a.rows()) rows = rows.Subset(known);
    TestTag(rows, comparison.per_class[tag], pool);
    sums.Add(rows, known, has_areas(of_a.per_class[tag]) ? share : 0);
  }
  sums.TestWhole(groups, comparison);
  PairedRows rows = sums.WholeRows();
  rows.groups = groups;
  TestDifferences(rows, {}, false, whole, pool);
  comparison.slices = CompareSlices(comparison, a, &rows, {}, pool);
}

}  // namespace neural::metrics
