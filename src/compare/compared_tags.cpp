#include "compare/compared_tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compare/compared_parts.h"
#include "core/row_unit.h"
#include "core/text.h"
#include "measure/tags/one_tag.h"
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
        "Choose the tags that both have with --scores.");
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

// What the tests of the whole need of each tag.
class TagSums {
 public:
  explicit TagSums(size_t rows)
      : areas_(rows), wrong_{std::vector<int32_t>(rows), std::vector<int32_t>(rows)} {}

  // `share` is the tag's part in the mean of the areas; 0 where it has none.
  void Add(const PairedRows& tag, double share) {
    for (size_t model = 0; model < 2; ++model) {
      const RowVerdicts& own = tag.models[model];
      for (size_t row = 0; row < own.scores.size(); ++row) {
        wrong_[model][row] += static_cast<int>(own.scores[row] >= kTagCut) ^ own.positive[row];
      }
      if (share > 0)
        AddInfluences(RankRows(own.ranks, own.positive), model == 0 ? share : -share, areas_);
    }
  }

  void TestWhole(const std::vector<Groups>& keys, Comparison& comparison) const {
    const Evaluation& a = comparison.a.evaluation;
    const Evaluation& b = comparison.b.evaluation;
    const Influence differences = {a.macro.average_precision - b.macro.average_precision,
                                   a.macro.roc_auc - b.macro.roc_auc,
                                   a.multilabel->hamming_loss - b.multilabel->hamming_loss};
    // The third place, which no tag's area needs, holds the Hamming loss. The influence of a row on
    // a mean is its distance from that mean, over the count of rows.
    std::vector<Influence> rows = areas_;
    for (size_t row = 0; row < rows.size(); ++row) {
      rows[row][2] =
          (Ratio<double>(wrong_[0][row] - wrong_[1][row], a.classes.size()) - differences[2]) /
          static_cast<double>(rows.size());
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
                "Leave out --thresholds, and @ in the gates.");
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
    const PairedRows rows = {
        {JudgeRows(OneTag(a, tag).batch(), {}), JudgeRows(OneTag(b, places[tag]).batch(), {})},
        {of_a.score_type, of_b.score_type},
        true,
        groups};
    TestTag(rows, comparison.per_class[tag], pool);
    sums.Add(rows, has_areas(of_a.per_class[tag]) ? share : 0);
  }
  sums.TestWhole(groups, comparison);
  PairedRows rows = sums.WholeRows();
  rows.groups = groups;
  TestDifferences(rows, {}, false, whole, pool);
  comparison.slices = CompareSlices(comparison, a, &rows, {}, pool);
}

}  // namespace neural::metrics
