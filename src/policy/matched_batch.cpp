#include "policy/matched_batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <unordered_map>

#include "core/score_checks.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::policy {
namespace {

constexpr const char* kSameOutput =
    "Give the output that the policy was certified on, or certify this one with neural threshold.";

const char* KindPhrase(ScoreKind kind) {
  if (kind == ScoreKind::kProbability) return "probabilities";
  return kind == ScoreKind::kLogit ? "logits" : "raw scores";
}

const char* LayoutPhrase(Layout layout) {
  if (layout == Layout::kScorePerClass) return "a score for each class";
  if (layout == Layout::kOneScore) return "the score of one class";
  if (layout == Layout::kConfidence) return "a prediction with its confidence";
  return layout == Layout::kCorrectness ? "a confidence alone" : "no scores";
}

void RequireSameOutput(const char* made_for, const char* given) {
  if (std::string_view(made_for) == given) return;
  throw Error(fmt::format("The policy was made for {}, but these rows have {}.", made_for, given),
              kSameOutput);
}

}  // namespace

MatchedBatch::MatchedBatch(const PredictionSchema& scores, const PredictionBatch& batch)
    : scores_(scores), batch_(batch) {
  if (batch.schema == nullptr) throw Error("The batch of predictions has no schema.");
  const PredictionSchema& schema = *batch.schema;
  const size_t columns = batch.scores.columns;
  RequireSameOutput(LayoutPhrase(scores.layout),
                    LayoutPhrase(columns == 0 ? Layout::kNoScores : schema.layout));
  RequireSameOutput(KindPhrase(scores.score_kind), KindPhrase(schema.score_kind));
  CheckScoreShape(batch);
  if (!scores.classes.empty()) MatchClasses();
  if ((scores.saved_prediction || scores.layout == Layout::kConfidence) &&
      batch.predictions.size() != batch.scores.rows) {
    throw Error(
        "The policy judges the prediction saved beside the scores, and these rows have none.",
        "Save it with each row, and name its column with --prediction.", "prediction");
  }
}

void MatchedBatch::MatchClasses() {
  const PredictionSchema& schema = *batch_.schema;
  if (scores_.layout == Layout::kOneScore) {
    // The other class has no score, so rows without labels need not know its name.
    const std::string& ours = scores_.classes[scores_.scored_class];
    const std::string& theirs = schema.classes[schema.scored_class];
    if (Normalised(ours) != Normalised(theirs)) {
      throw Error(fmt::format("The policy was made for the score of {}, but this is that of {}.",
                              Quoted(ours), Quoted(theirs)),
                  kSameOutput);
    }
    const int32_t first = schema.scored_class == scores_.scored_class ? 0 : 1;
    places_ = {first, 1 - first};
    return;
  }
  const auto theirs = std::span(schema.classes).first(batch_.scores.columns);
  std::unordered_map<std::string, int32_t> unmatched;
  for (const std::string& name : scores_.classes)
    unmatched.emplace(Normalised(name), unmatched.size());
  std::vector<std::string> unknown;
  for (const std::string& name : theirs) {
    const auto match = unmatched.extract(Normalised(name));
    if (match) places_.push_back(match.mapped());
    if (!match) unknown.push_back(name);
  }
  reordered_ = !std::ranges::is_sorted(places_);
  if (unknown.empty() && unmatched.empty()) return;
  std::vector<std::string> missing = scores_.classes;
  std::erase_if(missing,
                [&](const std::string& name) { return !unmatched.contains(Normalised(name)); });
  std::string cause = "The policy was made for other classes than these rows have.";
  if (!missing.empty()) cause += fmt::format(" They lack {}.", ListOfNames(missing));
  if (!unknown.empty()) cause += fmt::format(" It does not know {}.", ListOfNames(unknown));
  throw Error(cause, kSameOutput);
}

std::span<const double> MatchedBatch::Rows(size_t begin, size_t end,
                                           std::vector<double>& copy) const {
  const size_t columns = batch_.scores.columns;
  const std::span<const double> rows = RowsAsDoubles(batch_.scores, begin, end, copy);
  CheckScoreRows(*batch_.schema, rows, columns, begin);
  if (!reordered_) return rows;
  std::vector<double> ordered(rows.size());
  for (size_t first = 0; first < rows.size(); first += columns) {
    for (size_t i = 0; i < columns; ++i) ordered[first + places_[i]] = rows[first + i];
  }
  return copy = std::move(ordered);
}

int32_t MatchedBatch::SavedPrediction(size_t row) const {
  if (!scores_.saved_prediction && scores_.layout != Layout::kConfidence) return -1;
  const int32_t saved = batch_.predictions[row];
  if (static_cast<size_t>(saved) >= batch_.schema->classes.size()) {
    throw Error(fmt::format("The prediction of row {} is none of the batch's classes.", row + 1));
  }
  return saved < std::ssize(places_) ? places_[saved] : saved;
}

void CheckGateGiven(const Policy& policy, const PredictionBatch& batch) {
  if (!policy.gated || batch.unusual.size() == batch.scores.rows) return;
  throw Error(
      "The policy was certified without the unusual rows, and these rows do not say which they "
      "are.",
      "Keep the column \"unusual\" that neural predict writes, with a 0 or 1 in each row.");
}

void CheckShortlist(const Policy& policy, size_t shortlist) {
  if (shortlist == 1) return;
  const size_t classes = policy.scores.classes.size();
  if (classes == 0 || policy.split == Split::kTag) {
    throw Error("A shortlist needs a score for each of a row's rival classes, and these have none.",
                "Leave out --shortlist.", "shortlist");
  }
  if (shortlist == 0 || shortlist > classes) {
    throw Error(fmt::format("A shortlist of {} cannot be made of {} classes.", shortlist, classes),
                fmt::format("Give --shortlist a number from 1 to {}.", classes), "shortlist");
  }
}

void RefuseProbabilities(const Policy& policy, const ScoreMatrix& scores) {
  // Rows that sum to 1 are plainly probabilities. A single score in 0..1 could be a logit, so it
  // takes many of those to be sure.
  constexpr size_t kTellingScores = 100;
  const bool sum_to_one = scores.columns > 1 && policy.split != Split::kTag;
  const size_t rows = std::min<size_t>(scores.rows, 1000);
  if (!policy.scores.unlike_probabilities || rows == 0) return;
  if (!sum_to_one && rows * scores.columns < kTellingScores) return;
  std::vector<double> row(scores.columns);
  for (size_t i = 0; i < rows; ++i) {
    const size_t place = i * scores.rows / rows;
    scores.CopyRows(place, place + 1, row);
    if (std::ranges::any_of(row, [](double score) { return score < 0 || score > 1; })) return;
    if (sum_to_one && std::abs(std::reduce(row.begin(), row.end()) - 1) > 0.02) return;
  }
  const char* kind = KindPhrase(policy.scores.score_kind);
  throw Error(fmt::format("The policy was made for {}, but these look like probabilities.", kind),
              fmt::format("Give the {} that it was certified on. If these are, say {}.", kind,
                          policy.scores.score_kind == ScoreKind::kLogit ? "--logits" : "--raw"),
              "logits");
}

}  // namespace neural::policy
