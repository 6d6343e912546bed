// The options that say how to read rows.
#include <cctype>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "neural/io/prediction_reader.h"
#include "neural/metrics/evaluator.h"
#include "options/jobs.h"

namespace neural::options {
namespace {

// A label may hold "=" itself, as "<=50K" does. One that follows <, > or ! parts nothing.
std::pair<std::string, std::string> RenameFrom(const std::string& word) {
  size_t sign = word.find('=', 1);
  while (sign != std::string::npos && std::string_view("<>!").find(word[sign - 1]) < 3)
    sign = word.find('=', sign + 1);
  if (sign == std::string::npos || sign + 1 == word.size()) {
    throw Error("--rename " + Quoted(word) + " lacks the old or the new name.",
                "Write it as in --rename POSITIVE=1.", "rename");
  }
  return {word.substr(0, sign), word.substr(sign + 1)};
}

char SeparatorNamed(const std::string& name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return ' ';
  const auto letter = static_cast<unsigned char>(name.size() == 1 ? name.front() : 0);
  if (letter == 0 || letter > 127 || std::isalnum(letter) != 0 ||
      std::strchr("\"\r\n.+-", letter) != nullptr) {
    throw Error(Quoted(name) + " cannot part cells.",
                "Give --separator one sign, such as ';', or tab or space.", "separator");
  }
  return name.front();
}

}  // namespace

void DeclareReading(OptionList& list, io::InputOptions& reading) {
  list.Add("id", "COLUMN", reading.id, "Names each row, and matches the rows of two files");
  list.Add("labels-id", "COLUMN", reading.labels_id,
           "The id in the file of labels, where it has another name");
  auto& renames = list.Gather<Words>([&reading](const Words& words) {
    for (const std::string& word : words) reading.renames.push_back(RenameFrom(word));
  });
  list.Add("rename", "OLD=NEW", renames, "Read this label or prediction as that one").Repeated();
  list.Add("ignore-label", "VALUE", reading.ignore_labels,
           "Leave out the rows with this label, and count them")
      .Repeated();
  list.Add("encoding", "NAME", reading.encoding, "Of text that is not UTF-8, such as cp1251");
  list.Add(
          "decimal", "MARK", reading.decimal, [](const std::string& mark) { return mark.front(); },
          "The decimal mark, . or , where the numbers leave it open")
      .OneOf({".", ","});
  list.Add("separator", "X", reading.separator, SeparatorNamed,
           "Between cells, such as ';' or tab");
  list.Switch("header", reading.header,
              "The first row names the columns; by default its cells tell");
  list.Add("sheet", "NAME", reading.sheet, "Of a workbook that has several");
  list.Switch("skip-invalid", reading.skip_invalid,
              "Leave out rows with a missing value, and count them");
}

void DeclareScores(OptionList& list, io::InputOptions& input) {
  list.Add("scores", "A,B", input.scores, "The score columns");
  list.Add("prediction", "COLUMN", input.prediction, "The predicted class");
  list.Add("classes", "A,B", input.classes, "The classes, in score order");
  const auto scores_are = [&input](ScoreKind kind) {
    return [&input, kind] {
      if (input.score_kind != ScoreKind::kProbability) {
        throw Error("Scores are of one kind: give --logits or --raw, not both.", {}, "logits");
      }
      input.score_kind = kind;
    };
  };
  list.Switch("logits", scores_are(ScoreKind::kLogit),
              "Scores are logits; thresholds stay probabilities");
  list.Switch("raw", scores_are(ScoreKind::kRaw), "Scores are any numbers that rank rows");
  list.Switch("logprobs", input.logprobs, "Scores are logarithms of probabilities");
  list.Add("answer", "KEY", input.answer,
           "The key of the class, where a language model answers JSON");
}

void DeclareTruth(OptionList& list, io::InputOptions& input) {
  list.Add("label", "COLUMN", input.label, "The column of the truth");
  list.Add("labels", "FILE", input.labels_file, "The truth, in another file")
      .Keyword("labels_file");
  list.Add("weight", "COLUMN", input.weight, "Each row's weight");
  list.Switch("open-set", input.open_set, "A label with no score is a wrong answer");
}

void DeclareInput(OptionList& list, io::InputOptions& input,
                  metrics::EvaluationOptions& evaluation) {
  list.Group("Input");
  DeclareTruth(list, input);
  DeclareScores(list, input);
  list.Add("positive", "CLASS", evaluation.positive, "Measure this class against the rest");
  const auto view_named = [](const std::string& name) {
    return name == "top1" ? metrics::View::kTop1 : metrics::View::kClass;
  };
  list.Add("view", "VIEW", evaluation.view, view_named,
           "top1: is a confident answer right? class: one class against the rest")
      .OneOf({"top1", "class"});
  list.Switch("no-scores", input.no_scores, "Measure the predictions alone");
  list.Switch("multilabel", input.multilabel, "A row may have any number of tags");
  DeclareReading(list, input);
}

}  // namespace neural::options
