#include "model/text/telling_words.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/softmax.h"
#include "model/columns/column_kind.h"
#include "model/scorers/scorer.h"
#include "nn/temperature.h"
#include "text/words.h"

namespace neural::nn {
namespace {

constexpr size_t kTextsOfClass = 200;
constexpr size_t kCandidatesInAll = 6'000;
constexpr size_t kFewestCandidatesOfClass = 20;

struct Candidate {
  std::string word;
  size_t column = 0;
  size_t texts = 0;  // Of its class, that hold it.
  double strength = 0;
};

// In a script without spaces one character says little, so there a word is two.
std::vector<std::string> DistinctWordsOf(std::string_view text, text::WordSplitter& splitter) {
  std::vector<std::string> words;
  std::string_view unspaced;
  for (const std::string_view word : splitter.Split(text)) {
    const std::string_view before =
        std::exchange(unspaced, text::IsOfUnspacedScript(word) ? word : "");
    if (unspaced.empty() && !text::IsAsciiPunctuation(word)) words.emplace_back(word);
    if (!unspaced.empty() && !before.empty()) words.push_back(std::string(before).append(word));
  }
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

// The commonest words of some rows. One of a single text may be a person's name, and is left out.
std::vector<Candidate> CandidatesIn(const data::RawTable& table, std::span<const size_t> rows,
                                    size_t most) {
  text::WordSplitter splitter;
  std::vector<Candidate> candidates;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    if (!table.columns[column].is_free_text) continue;
    const data::Cells cells{table.rows.values().Columns(column, column + 1),
                            &table.rows.texts[column]};
    std::unordered_map<std::string, size_t> holders;
    for (size_t i = 0; i < rows.size(); i += rows.size() / kTextsOfClass + 1) {
      for (const std::string& word : DistinctWordsOf(cells.Text(rows[i]), splitter))
        ++holders[word];
    }
    for (const auto& [word, texts] : holders) {
      if (texts > 1) candidates.push_back({word, column, texts});
    }
  }
  std::ranges::sort(candidates, {}, [](const Candidate& one) {
    return std::tuple<size_t, const std::string&, size_t>(~one.texts, one.word, one.column);
  });
  candidates.resize(std::min(candidates.size(), most));
  return candidates;
}

// Scores a row for each candidate that has nothing but its word, and last an empty row.
void MeasureStrengths(const Classifier& classifier, size_t label, std::span<Candidate> candidates) {
  const size_t width = classifier.encoder().inputs();
  data::OwnedRows rows{width,
                       std::vector<float>((candidates.size() + 1) * width, data::kMissingValue),
                       std::vector<TextColumn>(width)};
  for (size_t i = 0; i < candidates.size(); ++i) {
    TextColumn& texts = rows.texts[candidates[i].column];
    rows.values[i * width + candidates[i].column] = static_cast<float>(texts.rows());
    texts.Add(candidates[i].word);
  }
  data::Features features = classifier.encoder().Encode(rows);
  // To embed each word would take long, so all get the mean of the training rows, which is 0.
  const Tensor mean({rows.size(), classifier.encoder().embedding_width()});
  features.embedding = mean;
  const Tensor logits = classifier.scorer().Logits(features);
  std::vector<double> probabilities(classifier.classes().size());
  const auto log_odds = [&](size_t row) {
    TemperedSoftmax(logits.view().Row(row), classifier.temperature(), probabilities);
    const double own = probabilities[label];
    return std::log((own + kLeastProbability) / (1 - own + kLeastProbability));
  };
  for (size_t i = 0; i < candidates.size(); ++i) {
    candidates[i].strength = (log_odds(i) - log_odds(candidates.size())) *
                             std::sqrt(static_cast<double>(candidates[i].texts));
  }
}

}  // namespace

std::vector<std::vector<std::string>> FindTellingWords(const Classifier& classifier,
                                                       const data::RawTable& table,
                                                       std::span<const size_t> training,
                                                       size_t most, ThreadPool& pool) {
  if (std::ranges::none_of(table.columns, &data::RawColumn::is_free_text)) return {};
  const size_t classes = classifier.classes().size();
  std::vector<std::vector<size_t>> rows_of_class(classes);
  for (const size_t row : training) rows_of_class[table.rows.labels[row]].push_back(row);
  std::vector<std::vector<std::string>> telling(classes);
  pool.ParallelFor(classes, [&](size_t label) {
    std::vector<Candidate> candidates =
        CandidatesIn(table, rows_of_class[label],
                     std::max(kCandidatesInAll / classes, kFewestCandidatesOfClass));
    MeasureStrengths(classifier, label, candidates);
    std::ranges::stable_sort(candidates, std::ranges::greater(), &Candidate::strength);
    for (const Candidate& candidate : candidates) {
      // Beside a word that settles the class, the small change of the others is noise.
      const bool matters = candidate.strength > std::max(0.0, candidates.front().strength / 5);
      if (!matters || telling[label].size() == most) break;
      if (std::ranges::count(telling[label], candidate.word) == 0) {
        telling[label].push_back(candidate.word);
      }
    }
  });
  return telling;
}

}  // namespace neural::nn
