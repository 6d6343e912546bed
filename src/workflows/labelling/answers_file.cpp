#include "workflows/labelling/answers_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/answers_mark.h"
#include "core/csv_cell.h"
#include "core/os/input_file.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/labelling/answer_sheets.h"

namespace neural::workflows {
namespace {

constexpr int kAnswersVersion = 1;

// A class or a column may hold any character, so the ones that part the terms are replaced.
std::string AsTerm(std::string value) {
  std::ranges::replace_if(value, [](char c) { return c == '&' || c == '\n' || c == '\r'; }, '_');
  return value;
}

// The value of a term in the mark, or "none".
std::string TermIn(std::string_view mark, const std::string& name) {
  const std::string start = fmt::format(" & {}=", name);
  const size_t begin = mark.find(start);
  if (begin == std::string_view::npos) return "none";
  mark.remove_prefix(begin + start.size());
  return std::string(mark.substr(0, mark.find(" & ")));
}

void RequireTerms(const std::string& source, std::string_view mark, const AnswerTerms& terms) {
  const std::string_view version = mark.substr(0, mark.find(" & ")).substr(kAnswersMark.size());
  if (version != std::to_string(kAnswersVersion)) {
    throw Error(fmt::format("{} is an answers file of version {}, and this release reads up to {}.",
                            source, Printable(version), kAnswersVersion),
                "Use a newer release of neural.");
  }
  for (const auto& [name, value] : terms) {
    const std::string stored = TermIn(mark, name);
    if (stored == AsTerm(value)) continue;
    const std::string difference =
        name == "pool"  ? "for another pool: its ids, scores or predictions have changed"
        : name == "for" ? fmt::format("for {}, not for {}", Quoted(stored), Quoted(value))
                        : fmt::format("with {} {}, not {}", name, Quoted(stored), Quoted(value));
    throw Error(fmt::format("{} holds answers that were given {}.", source, difference),
                "Go on as before, or name a new file with --answers. That is a new attempt, with "
                "a chance of its own to miss.",
                "answers");
  }
}

std::string ObjectionToAnswers(const std::string& path) {
  const bool is_ours = ReadFileStart(path, 4096).find(kAnswersMark) != std::string::npos;
  return is_ours ? "holds other answers" : "is not an answers file";
}

}  // namespace

const OutputKind kAnswersOutput = {"CSV", ".csv", ObjectionToAnswers};

AnswerTerms TermsOf(const LabellingJob& job, const LabelPool& pool) {
  // A log grows day by day, and its answers with it.
  if (!job.precision) return {{"for", job.marked ? "marked" : "review"}};
  return {{"for", "precision"},
          {"precision", fmt::format("{}", *job.precision)},
          {"level", fmt::format("{}", job.level)},
          {"seed", std::to_string(job.seed)},
          {"positive", pool.policy.positive.value_or("none")},
          {"per-class", job.per_class ? "yes" : "no"},
          {"group", pool.policy.promise.group.value_or("none")},
          {"pool", fmt::format("{:016x}", pool.Fingerprint())}};
}

std::string AnswersFileText(const std::string& id_column, const AnswerTerms& terms,
                            std::span<const LabelAnswer> answers) {
  std::string mark = fmt::format("{}{}", kAnswersMark, kAnswersVersion);
  for (const auto& [name, value] : terms) mark += fmt::format(" & {}={}", name, AsTerm(value));
  std::string text = fmt::format("{},label,{},{},{},{}\n", CsvCell(id_column), kLabellerColumn,
                                 kAnsweredAtColumn, kSawModelColumn, CsvCell(mark));
  for (const LabelAnswer& answer : answers) {
    for (const std::string* cell : {&answer.id, &answer.label, &answer.labeller, &answer.time}) {
      AppendCsvCell(*cell, text);
      text += ',';
    }
    text += answer.saw_model ? "yes,\n" : "no,\n";
  }
  return text;
}

std::vector<LabelAnswer> ReadAnswersFile(const std::string& path, const AnswerTerms& terms) {
  ThreadPool pool(1);
  const io::TableOfTexts table = io::ReadTableOfTexts(path, {}, {}, pool, {});
  const auto mark = std::ranges::find_if(
      table.names, [](const std::string& name) { return name.starts_with(kAnswersMark); });
  if (mark == table.names.end()) {
    throw Error(fmt::format("{} is not an answers file of neural label.", table.source),
                "Name a new file with --answers, and take this one's labels with --add.",
                "answers");
  }
  RequireTerms(table.source, *mark, terms);
  return AnswersInTable(table, table.names.front(), "");
}

}  // namespace neural::workflows
