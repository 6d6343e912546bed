#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/layout/roles.h"
#include "io/layout/sample.h"

namespace neural::io {

// The note of what was read as what should fit a line, however many classes there are.
inline constexpr size_t kMostNamesInNote = 5;

struct NamePattern;

// How the scores fall on the rows whose class is `above` and on the others. Missing rows do not
// count.
ScoreCut CutOf(std::span<const double> scores, std::span<const int32_t> classes, int32_t above);

// Works out a Roles, one question after another: the truth (recognise_truth.cpp), then a score a
// class (recognise_classes.cpp), failing that one score or none (recognise_one_score.cpp).
class Recogniser {
 public:
  Recogniser(const Sample& sample, const InputOptions& options);

  Roles Run() &&;

 private:
  // recogniser.cpp
  const ColumnFacts* Flagged(const std::optional<std::string>& name, std::string_view flag,
                             bool label_file_first = false);
  const ColumnFacts* Take(const ColumnFacts* column);
  void UseScores(const Columns& scores, ScoreForm form, size_t count);
  bool CouldBeScore(const ColumnFacts& column) const;
  Columns PreferScoreKind(Columns columns) const;
  std::string Describe(const Columns& columns) const;
  [[noreturn]] void Stop(std::string_view cause, const std::string& remedy) const;

  // The columns of the predictions that have no role yet and pass `test`.
  template <typename Test>
  Columns Free(const Test& test) const {
    Columns found;
    for (const ColumnFacts* column : free_) {
      if (!column->ref.in_label_file() && test(*column)) found.push_back(column);
    }
    return found;
  }

  // recognise_truth.cpp
  void FindTruth();
  Columns TruthByName(const Columns& columns) const;
  Columns TruthByValues(Columns columns);
  bool IsOneHot(const Columns& columns) const;
  bool LabelsNameColumns(const ColumnFacts& column) const;
  bool FollowsFromScores(const ColumnFacts& column) const;
  void UseTruth(const Columns& truth);

  // recognise_classes.cpp
  bool FindScorePerClass();
  bool FindNamedScoreColumns(const Columns& candidates);
  bool SelectSiblings(NamePattern& pattern, const Columns& candidates);
  bool FindScoreList();
  bool FindScoreColumnsByPosition();
  void UseScoreMap(const ColumnFacts& map);
  void NameClasses(std::vector<std::string> classes, const Columns& scores);
  void NameClassesByPosition(const Columns& scores);

  // recognise_one_score.cpp
  void FindOneScoreOrNone();
  const ColumnFacts* FindOneScore(bool has_prediction);
  const ColumnFacts* FindPrediction();
  LabelColumn UsePrediction(const ColumnFacts& prediction);
  void JoinPredictedClasses(std::span<const std::string> predicted);
  void ReadBesidePrediction(const ColumnFacts& score, const LabelColumn& predicted);
  void ReadAsConfidence(const ColumnFacts& score);
  void ReadAsClassScore(const ColumnFacts& score, const std::string& owner);
  void UseTwoClasses(const std::string& scored);
  void UseOpenClasses(Layout layout);
  bool ReadAsCorrectness(const ColumnFacts* score);
  std::optional<std::string> ConventionalPositive() const;

  const Sample& sample_;
  const InputOptions& options_;
  std::vector<std::string> given_classes_;  // By --classes, or by the file.
  bool has_names_;

  Columns free_;
  Columns flagged_scores_;
  const ColumnFacts* flagged_prediction_ = nullptr;
  Columns truth_;
  LabelColumn labels_;
  ClassTable classes_;  // Of the labels and the predictions, in a layout with a prediction.
  // A lone score column whose name holds a class, and that class.
  const ColumnFacts* named_score_ = nullptr;
  std::string named_score_class_;

  Roles roles_;
  std::vector<std::string> clauses_;  // Of the note.
};

}  // namespace neural::io
