#include "workflows/training/files/report_texts.h"

#include <algorithm>
#include <utility>

#include "model/text/telling_words.h"
#include "report/words/number_text.h"

namespace neural::workflows {

std::vector<std::string> TextsOfMistakes(const metrics::Evaluation& evaluation,
                                         const TrainingSetup& setup, const data::RawRows& rows,
                                         std::span<const size_t> chosen) {
  constexpr size_t kBytesOfEachText = 250;  // Of several, so that the page has room for each.
  const std::vector<data::RawColumn>& columns = setup.table.columns;
  const auto count = std::ranges::count_if(columns, &data::RawColumn::is_free_text);
  if (count == 0) return {};
  std::vector<std::string> texts;
  for (const metrics::Mistake& mistake : evaluation.mistakes) {
    const size_t row = chosen.empty() ? mistake.line - 2 : chosen[mistake.line - 2];
    std::string& all = texts.emplace_back();
    for (size_t i = 0; i < columns.size(); ++i) {
      if (!columns[i].is_free_text) continue;
      const std::string_view text = setup.encoder.CellsOf(rows.view(), i).Text(row);
      if (!all.empty()) all += '\n';
      all += count == 1 ? std::string(text)
                        : columns[i].name + ": " + report::Abridged(text, kBytesOfEachText);
    }
  }
  return texts;
}

std::vector<report::ClassWords> WordsOfClasses(const nn::Classifier& classifier,
                                               const TrainingSetup& setup, ThreadPool& pool) {
  constexpr size_t kWordsShown = 8;
  std::vector<report::ClassWords> classes;
  for (std::vector<std::string>& words :
       nn::FindTellingWords(classifier, setup.table, setup.split.training, kWordsShown, pool)) {
    classes.push_back({classifier.classes()[classes.size()], std::move(words)});
  }
  return classes;
}

}  // namespace neural::workflows
