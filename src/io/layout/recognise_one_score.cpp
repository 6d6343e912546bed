// What a lone score stands for, and the layouts with none.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "io/layout/recogniser.h"

namespace neural::io {
namespace {

std::string RarestLabel(const Sample& sample, const ColumnFacts& truth, const LabelColumn& labels) {
  std::vector<size_t> counts(labels.classes.size());
  for (const int32_t label : labels.rows) {
    if (label >= 0 && std::cmp_less(label, counts.size())) ++counts[label];
  }
  const auto rarest = static_cast<int32_t>(std::ranges::min_element(counts) - counts.begin());
  if (counts[rarest] == 0) return {};
  const size_t row = std::ranges::find(labels.rows, rarest) - labels.rows.begin();
  return fmt::format(" (the rarest, {}, is in {})", Quoted(labels.classes.names()[rarest]),
                     sample.Place(truth, row));
}

}  // namespace

ScoreCut CutOf(std::span<const double> scores, std::span<const int32_t> classes, int32_t above) {
  ScoreCut cut;
  for (size_t row = 0; row < scores.size(); ++row) {
    if (classes[row] >= 0) cut.Add(scores[row], classes[row] == above);
  }
  return cut;
}

void Recogniser::FindOneScoreOrNone() {
  classes_ = labels_.classes;
  const ColumnFacts* prediction = FindPrediction();
  const ColumnFacts* score = FindOneScore(prediction != nullptr);
  if (score != nullptr) UseScores({score}, ScoreForm::kColumns, 1);
  if (prediction == nullptr && ReadAsCorrectness(score)) return;

  if (score != nullptr && score == named_score_) {
    if (prediction != nullptr && options_.score_kind == ScoreKind::kRaw) UsePrediction(*prediction);
    ReadAsClassScore(*score, named_score_class_);
  } else if (prediction != nullptr) {
    const LabelColumn predicted = UsePrediction(*prediction);
    if (score != nullptr) {
      ReadBesidePrediction(*score, predicted);
    } else {
      UseOpenClasses(Layout::kNoScores);
      roles_.is_settled = false;
      clauses_.emplace_back("there are no scores");
    }
  } else if (score == nullptr) {
    Stop("no column holds scores or predictions", "Name them with --scores or --prediction.");
  } else if (const auto owner = options_.positive ? options_.positive : ConventionalPositive()) {
    ReadAsClassScore(*score, *owner);
  } else {
    // A third label may be a mere slip in one row.
    const std::string stray =
        classes_.size() > 2 ? RarestLabel(sample_, *truth_.front(), labels_) : "";
    Stop(fmt::format("{} is the only score, and nothing says whose it is among {}{}",
                     Describe({score}), ListOfNames(classes_.names()), stray),
         "Name its class with --positive. If it is the confidence in a prediction, name that "
         "column with --prediction.");
  }
}

const ColumnFacts* Recogniser::FindPrediction() {
  if (flagged_prediction_ != nullptr) return flagged_prediction_;
  const bool any_number = options_.score_kind != ScoreKind::kProbability;
  const bool has_score =
      !flagged_scores_.empty() || !Free([](const ColumnFacts& column) {
                                     return column.holds_fractions() && !column.hints.other;
                                   }).empty();
  const auto could_be = [&](const ColumnFacts& column) {
    const bool is_the_score = any_number && !has_score && column.is_numeric();
    const bool has_values = column.numbers + column.texts > 0 || labels_.has_words;
    return column.holds_classes() && has_values && !is_the_score;
  };
  Columns found = Free([&](const ColumnFacts& column) {
    return could_be(column) && column.hints.prediction &&
           (!column.hints.score || !column.is_numeric());
  });
  if (found.empty()) {
    // Beside a truth that a flag names, a `label` with other values is the model's answer.
    const bool flagged = options_.label || options_.labels_file;
    found = Free([&](const ColumnFacts& column) {
      const std::string name = Lowercase(column.name());
      const bool named = has_names_ ? flagged && (name == "label" || name == "class") : true;
      if (!named || !could_be(column) ||
          !sample_.HasFewLabels(column, 2 * labels_.classes.size() + 2)) {
        return false;
      }
      const LabelColumn other = sample_.Labels(column);
      const size_t shared =
          std::ranges::count_if(other.classes.names(), [&](const std::string& label) {
            return labels_.classes.FindLoosely(WithoutLabelPrefix(label)) >= 0;
          });
      const bool copy =
          other.rows == labels_.rows && other.classes.names() == labels_.classes.names();
      return 2 * shared > other.classes.size() && !(copy && has_names_);
    });
    if (!has_names_ || flagged) roles_.is_settled &= Free(could_be).empty() || has_names_;
    if (!found.empty()) roles_.is_settled = false;
  }
  if (found.size() > 1) {
    Stop(fmt::format("{} could each be the prediction", Describe(found)),
         "Name one with --prediction.");
  }
  if (found.empty()) return nullptr;
  // Sorted by score, a file may begin with thousands of zeros.
  if (CouldBeScore(*found.front())) roles_.is_settled = false;
  return Take(found.front());
}

const ColumnFacts* Recogniser::FindOneScore(bool has_prediction) {
  if (!flagged_scores_.empty()) return flagged_scores_.front();
  if (named_score_ != nullptr) return named_score_;
  Columns found = Free([this](const ColumnFacts& column) {
    if (column.hints.other) return false;
    if (column.hints.score) return !column.is_list() && (column.numbers > 0 || column.texts == 0);
    return column.hints.prediction && column.numbers > 0 && CouldBeScore(column);
  });
  if (found.empty() && (!has_prediction || !has_names_)) {
    const bool any_number = !has_names_ && options_.score_kind != ScoreKind::kProbability;
    found = Free([any_number](const ColumnFacts& column) {
      return !column.hints.other &&
             (column.holds_fractions() || (any_number && column.is_numeric()));
    });
    roles_.is_settled &=
        Free([](const ColumnFacts& column) { return column.is_numeric(); }).size() == 1;
  }
  found = PreferScoreKind(found);
  if (found.size() > 1) {
    Stop(fmt::format("{} could each be the score", Describe(found)),
         "Name one with --scores. If they are a score a class, name them all, and the classes "
         "with --classes.");
  }
  return found.empty() ? nullptr : found.front();
}

// Returns the predictions as indices into classes_.
LabelColumn Recogniser::UsePrediction(const ColumnFacts& prediction) {
  roles_.prediction = prediction.ref;
  clauses_.push_back(fmt::format("{} is the prediction", Describe({&prediction})));
  LabelColumn predicted = sample_.Labels(prediction);
  JoinPredictedClasses(predicted.classes.names());
  std::vector<int32_t> joined;
  for (const std::string& label : predicted.classes.names()) {
    joined.push_back(
        classes_.FindLoosely(roles_.numbered_predictions ? WithoutLabelPrefix(label) : label));
  }
  for (int32_t& row : predicted.rows) row = row < 0 ? -1 : joined[row];
  return predicted;
}

// Adds the classes that only the predictions have, minding that they may be spelled in another way.
void Recogniser::JoinPredictedClasses(std::span<const std::string> predicted) {
  const std::vector<std::string>& labels = labels_.classes.names();
  const auto is_boolean = [](const std::string& label) { return ParseBoolean(label).has_value(); };
  const auto is_label = [&](const std::string& label) { return labels_.classes.Find(label) >= 0; };
  const bool disjoint =
      !labels.empty() && !predicted.empty() && std::ranges::none_of(predicted, is_label);
  roles_.numbered_predictions = !labels_.has_words;
  if (disjoint && labels.size() <= 2 && std::ranges::all_of(labels, is_boolean) &&
      std::ranges::all_of(predicted, is_boolean)) {
    roles_.loose_labels = true;
    classes_.Add(OppositeOf(labels.front()));
    return;
  }
  const size_t known = classes_.size();
  for (const std::string& label : predicted) {
    const std::string canonical = CanonicalLabel(label);
    classes_.Add(roles_.numbered_predictions ? WithoutLabelPrefix(canonical) : canonical);
  }
  roles_.words_are_classes |= std::ranges::any_of(classes_.names(), [](const std::string& name) {
    return !IsMissing(name) && !ParseBoolean(name) && !ParseNumber(name);
  });
  if (!disjoint || classes_.size() < known + predicted.size() || !given_classes_.empty()) return;
  roles_.is_settled = false;
  if (classes_.size() > 2) {
    Stop(fmt::format("no prediction is among the labels: {} against {}", ListOfNames(predicted),
                     ListOfNames(labels)),
         "Spell them alike. Where one side numbers the classes, list them with --classes.");
  }
}

void Recogniser::ReadBesidePrediction(const ColumnFacts& score, const LabelColumn& predicted) {
  if (std::max(classes_.size(), given_classes_.size()) > 2) {
    ReadAsConfidence(score);
    return;
  }
  const std::optional<std::string> positive =
      options_.positive ? options_.positive : ConventionalPositive();
  if (positive && classes_.size() < 2 && classes_.FindLoosely(*positive) < 0)
    classes_.Add(*positive);
  const int32_t expected = positive ? classes_.FindLoosely(*positive) : -1;
  // The confidence in one class out of two is at least a half.
  const bool could_be_confidence =
      options_.score_kind == ScoreKind::kProbability && score.lowest >= 0.5;
  const std::vector<double> scores = sample_.Numbers(score);
  for (const int32_t owner : {expected, expected == 0 ? 1 : 0, 1}) {
    if (owner < 0 || std::cmp_greater_equal(owner, classes_.size())) continue;
    const ScoreCut cut = CutOf(scores, predicted.rows, owner);
    if (!cut.holds()) continue;
    roles_.is_settled = false;
    const bool ever_predicted = std::isfinite(cut.lowest_above);
    if (could_be_confidence &&
        (owner != expected || !ever_predicted || flagged_prediction_ != nullptr)) {
      continue;
    }
    if (owner != expected && (!ever_predicted || std::isinf(cut.highest_below))) continue;
    roles_.rests_on_cut = true;
    ReadAsClassScore(score, classes_.names()[owner]);
    return;
  }
  ReadAsConfidence(score);
}

void Recogniser::ReadAsConfidence(const ColumnFacts& score) {
  const std::string source =
      roles_.score_form == ScoreForm::kTopEntry
          ? "the best entry of " + Describe({&score}) + " is the prediction and"
          : Describe({&score}) + " is";
  clauses_.push_back(source + " its confidence");
  const size_t count = given_classes_.empty() ? classes_.size() : given_classes_.size();
  if (count < (options_.positive ? 3 : 2)) roles_.is_settled = false;
  if (!options_.positive || count != 2 || options_.score_kind == ScoreKind::kRaw) {
    UseOpenClasses(Layout::kConfidence);
    return;
  }
  roles_.turns_confidence = true;
  UseTwoClasses(*options_.positive);
  clauses_.back() +=
      fmt::format(", which gives the score of {}", Quoted(roles_.classes[roles_.scored_class]));
}

void Recogniser::ReadAsClassScore(const ColumnFacts& score, const std::string& owner) {
  const size_t count = given_classes_.empty() ? classes_.size() : given_classes_.size();
  const bool asked_for =
      options_.positive && ClassTable({&owner, 1}).FindLoosely(*options_.positive) == 0;
  if (count > 2 && !asked_for) {
    Stop(fmt::format("{} scores only {}, but the labels are {}", Describe({&score}), Quoted(owner),
                     ListOfNames(classes_.names())),
         fmt::format("Measure it against the rest with --positive {}.", Quoted(owner)));
  }
  if (count < (options_.positive ? 3 : 2) && given_classes_.empty()) roles_.is_settled = false;
  UseTwoClasses(owner);
  clauses_.push_back(fmt::format("{} is the score of class {}{}", Describe({&score}),
                                 Quoted(roles_.classes[roles_.scored_class]),
                                 count > 2 ? ", against all others" : ""));
}

void Recogniser::UseTwoClasses(const std::string& scored) {
  ClassTable classes = given_classes_.empty() ? classes_ : ClassTable(given_classes_);
  if (classes.size() < 2 && classes.FindLoosely(scored) < 0) classes.Add(CanonicalLabel(scored));
  roles_.indexed_labels = AreAllWords(given_classes_);
  int32_t index = classes.FindLoosely(scored);
  if (index < 0 && roles_.indexed_labels) index = LabelAsIndex(scored, classes.size());
  if (index < 0) {
    Stop(fmt::format("{} is none of the classes {}", Quoted(scored), ListOfNames(classes.names())),
         "Name one of them with --positive.");
  }
  const std::string name = classes.names()[index];
  if (classes.size() == 1 && ParseBoolean(name)) classes.Add(OppositeOf(name));
  roles_.layout = Layout::kOneScore;
  roles_.classes_are_ordered = true;
  roles_.loose_labels = true;
  if (classes.size() == 2) {
    roles_.other_labels = OtherLabels::kRefused;
    roles_.classes = classes.names();
    if (given_classes_.empty()) std::ranges::sort(roles_.classes, NaturalLess);
  } else {
    roles_.other_labels = OtherLabels::kFirstClass;
    roles_.classes = {"not " + name, name};
    roles_.loose_labels = false;
    roles_.index_of_scored_class = roles_.indexed_labels ? index : -1;
  }
  roles_.scored_class = roles_.classes[0] == name ? 0 : 1;
}

void Recogniser::UseOpenClasses(Layout layout) {
  const bool given = !given_classes_.empty();
  roles_.layout = layout;
  roles_.classes_are_ordered = given;
  roles_.other_labels = given && !options_.open_set ? OtherLabels::kRefused : OtherLabels::kAdded;
  roles_.indexed_labels = AreAllWords(given_classes_);
  if (given || roles_.loose_labels) roles_.classes = given ? given_classes_ : classes_.names();
  roles_.loose_labels |= given;
}

// A column of right and wrong is the truth for want of another, or where the score is a confidence.
bool Recogniser::ReadAsCorrectness(const ColumnFacts* score) {
  const auto says_correct = [this](const ColumnFacts& column) {
    const NameHints& hints = column.hints;
    if (!hints.correct || hints.truth || hints.maybe_truth || !column.holds_classes()) return false;
    return std::ranges::all_of(
        sample_.Labels(column).classes.names(),
        [](const std::string& label) { return ParseBoolean(label).has_value(); });
  };
  if (truth_.size() > 1 || !says_correct(*truth_.front())) {
    const Columns correct = Free(says_correct);
    if (correct.size() != 1 || options_.label || options_.positive) return false;
    roles_.is_settled = false;
    if (score != nullptr &&
        (score == named_score_ || (!score->hints.confidence && ConventionalPositive()))) {
      return false;
    }
    truth_ = correct;
    roles_.truth = {correct.front()->ref};
    roles_.one_hot_classes.clear();
  }
  roles_.layout = Layout::kCorrectness;
  roles_.classes = {"0", "1"};
  roles_.other_labels = OtherLabels::kRefused;
  roles_.loose_labels = true;
  roles_.words_are_classes = false;
  clauses_ = {fmt::format("{} says whether the answer was right", Describe(truth_))};
  if (score != nullptr) clauses_.push_back(fmt::format("{} is its confidence", Describe({score})));
  return true;
}

// 1, true or yes, where the only other class is its opposite or -1.
std::optional<std::string> Recogniser::ConventionalPositive() const {
  const bool numbered =
      AreAllWords(given_classes_) && given_classes_.size() == 2 && !labels_.has_words;
  const std::vector<std::string>& classes =
      given_classes_.empty() || numbered ? classes_.names() : given_classes_;
  std::optional<std::string> positive;
  std::optional<std::string> negative;
  for (const std::string& name : classes) {
    const std::optional<bool> boolean = name == "-1" ? false : ParseBoolean(name);
    std::optional<std::string>& side = boolean.value_or(false) ? positive : negative;
    if (!boolean || side) return std::nullopt;
    side = name;
  }
  if (positive) return positive;
  return negative && *negative != "-1" ? OppositeOf(*negative) : "1";
}

}  // namespace neural::io
