#include "io/layout/recogniser.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/text.h"
#include "io/bytes/input_limits.h"

namespace neural::io {

Roles RecogniseLayout(std::span<const Chunk> chunks, const InputOptions& options) {
  const Sample sample(chunks);
  return Recogniser(sample, options).Run();
}

Recogniser::Recogniser(const Sample& sample, const InputOptions& options)
    : sample_(sample), options_(options), has_names_(sample.first().predictions.has_names) {
  const std::vector<std::string>& listed = sample.first().predictions.listed_classes;
  ClassTable distinct;
  for (const std::string& name : options.classes.empty() ? listed : options.classes) {
    given_classes_.push_back(CanonicalLabel(name));
    distinct.Add(given_classes_.back());
    if (distinct.size() < given_classes_.size()) {
      throw Error(fmt::format("the class {} is listed twice.", Quoted(name)),
                  "Name each class once in --classes.");
    }
  }
  bool all_numbered = true;
  for (const ColumnFacts& column : sample.columns()) {
    // A column with no name is an index.
    if (column.name().empty()) continue;
    free_.push_back(&column);
    if (!column.ref.in_label_file()) all_numbered &= std::ranges::all_of(column.name(), IsDigit);
  }
  // pandas numbers the columns of a frame that was given no names.
  has_names_ = has_names_ && !all_numbered;
}

Roles Recogniser::Run() && {
  const ColumnFacts* weight = Take(Flagged(options_.weight, "--weight"));
  const ColumnFacts* by = Flagged(options_.by, "--by");
  flagged_prediction_ = Take(Flagged(options_.prediction, "--prediction"));
  for (const std::string& name : options_.scores) {
    const ColumnFacts* score = Take(Flagged(name, "--scores"));
    if (std::ranges::find(flagged_scores_, score) != flagged_scores_.end()) {
      throw Error(fmt::format("--scores names the column {} twice.", Quoted(name)));
    }
    flagged_scores_.push_back(score);
  }
  // Rows may well be sliced by their label or their prediction.
  if (by != nullptr && !by->hints.truth && !by->hints.maybe_truth && !by->hints.prediction)
    Take(by);

  FindTruth();
  if (!FindScorePerClass()) FindOneScoreOrNone();

  if (weight != nullptr) {
    roles_.weight = weight->ref;
    clauses_.push_back(fmt::format("{} is the weight", Describe({weight})));
  }
  if (by != nullptr) roles_.by = by->ref;
  const std::vector<std::string>& labels = labels_.classes.names();
  if (const auto word = std::ranges::find_if(labels, IsMissing);
      word != labels.end() && roles_.layout != Layout::kScorePerClass) {
    clauses_.push_back(fmt::format("{} is a class, not a missing label", Quoted(*word)));
  }
  roles_.note =
      fmt::format("{}: {}.", sample_.first().predictions.source, fmt::join(clauses_, "; "));
  return std::move(roles_);
}

const ColumnFacts* Recogniser::Flagged(const std::optional<std::string>& name,
                                       std::string_view flag, bool label_file_first) {
  if (!name) return nullptr;
  // Each kind of match is tried in the likelier file first.
  const auto find = [&](const auto& matches) -> const ColumnFacts* {
    const ColumnFacts* found = nullptr;
    for (const ColumnFacts& column : sample_.columns()) {
      if (!matches(column.name())) continue;
      if (column.ref.in_label_file() == label_file_first) return &column;
      if (found == nullptr) found = &column;
    }
    return found;
  };
  const std::string lower = Lowercase(Trimmed(*name));
  const ColumnFacts* column = find([&](const std::string& other) { return other == *name; });
  if (column == nullptr) {
    column = find([&](const std::string& other) { return Lowercase(other) == lower; });
  }
  if (column != nullptr) return column;

  Columns all;
  for (const ColumnFacts& other : sample_.columns()) all.push_back(&other);
  const std::string cause = fmt::format("{} has no column {}, which {} names.",
                                        sample_.first().predictions.source, Quoted(*name), flag);
  const std::string remedy = fmt::format("Its columns are {}.", ListOfNames(NamesOf(all), 30));
  if (sample_.first().predictions.is_sparse) throw Undecided(cause, remedy);
  throw Error(cause, remedy);
}

const ColumnFacts* Recogniser::Take(const ColumnFacts* column) {
  if (column != nullptr && column->repeated) {
    throw Error(fmt::format("{} has two columns called {}.",
                            column->ref.TableIn(sample_.first()).source, Quoted(column->name())),
                "Rename one of them.");
  }
  // From the back, so that taking thousands of score columns in reverse costs little.
  const auto found = std::find(free_.rbegin(), free_.rend(), column);
  if (found != free_.rend()) free_.erase(std::next(found).base());
  return column;
}

void Recogniser::UseScores(const Columns& scores, ScoreForm form, size_t count) {
  if (count > kMostClasses) FailTooManyClasses(sample_.first().predictions.source);
  roles_.score_form = form;
  roles_.score_count = count;
  roles_.score_type = ScoreType::kFloat16;
  std::for_each(scores.rbegin(), scores.rend(), [this](const ColumnFacts* score) { Take(score); });
  for (const ColumnFacts* score : scores) {
    roles_.scores.push_back(score->ref);
    roles_.score_type = std::max(roles_.score_type, score->type);
  }
}

// Whole numbers may be scores too: 0 and 1 from a tree, or any under --logits and --raw.
bool Recogniser::CouldBeScore(const ColumnFacts& column) const {
  return column.is_numeric() && (column.has_fractions || column.in_unit_range() ||
                                 options_.score_kind != ScoreKind::kProbability);
}

// Of logits and probabilities side by side, those that the flags ask for.
Columns Recogniser::PreferScoreKind(Columns columns) const {
  const auto prefer = [&columns](const auto& test) {
    if (std::ranges::any_of(columns, test)) std::erase_if(columns, std::not_fn(test));
  };
  if (options_.score_kind == ScoreKind::kProbability) {
    prefer([](const ColumnFacts* column) { return !column->hints.logit; });
    prefer([](const ColumnFacts* column) { return column->in_unit_range(); });
  } else {
    prefer([](const ColumnFacts* column) { return column->hints.logit; });
    prefer([](const ColumnFacts* column) { return !column->hints.probability; });
  }
  return columns;
}

std::string Recogniser::Describe(const Columns& columns) const {
  const Table& table = columns.front()->ref.TableIn(sample_.first());
  const bool elsewhere = columns.front()->ref.in_label_file();
  if (!table.has_names && table.columns.size() == 1) return elsewhere ? table.source : "each row";
  return fmt::format("{} {}{}", columns.size() == 1 ? "column" : "columns",
                     ListOfNames(NamesOf(columns), kMostNamesInNote),
                     elsewhere ? " of " + table.source : "");
}

void Recogniser::Stop(std::string_view cause, const std::string& remedy) const {
  throw Undecided(fmt::format("{}: {}.", sample_.first().predictions.source, cause), remedy);
}

}  // namespace neural::io
