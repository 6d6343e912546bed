#include "report/page/page_texts.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "neural/core/error.h"

namespace neural::report {

void AddTexts(const HtmlOptions& options, size_t mistakes, Json& model) {
  constexpr size_t kLongestPassage = 600;
  constexpr size_t kMostClassesWithWords = 1'000;
  if (!options.mistake_texts.empty() && options.mistake_texts.size() != mistakes) {
    throw Error(fmt::format("the report got {} texts for {} mistakes.",
                            options.mistake_texts.size(), mistakes),
                "Give one for each mistake, or none.");
  }
  for (const std::string& text : options.mistake_texts) {
    model["texts"].push_back(Abridged(text, kLongestPassage));
  }
  const size_t listed = std::min(options.class_words.size(), kMostClassesWithWords);
  for (const auto& [name, words] : std::span(options.class_words).first(listed)) {
    Json row = {{"name", name}, {"words", words}};
    AbridgeTexts(row);
    model["class_words"].push_back(std::move(row));
  }
}

}  // namespace neural::report
