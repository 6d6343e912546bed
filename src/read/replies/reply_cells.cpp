#include "read/replies/reply_cells.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "read/table/column_names.h"
#include "read/table/score_list.h"

namespace neural::io {
namespace {

std::string_view OutcomeOf(Reply::Ending ending) {
  if (ending == Reply::Ending::kWhole) return kAnswered;
  if (ending == Reply::Ending::kTokenLimit) return kOutOfTokens;
  return ending == Reply::Ending::kRefused ? kAnswerRefused : kRequestFailed;
}

// How well a key names a confidence: 0 if not at all.
int RankOfKey(std::string_view path) {
  const NameHints hints = NameHints::Of(path.substr(path.rfind('.') + 1));
  if (hints.confidence) return 3;
  // A sentiment_score is part of the answer.
  if (!hints.score || !OwnWordsOf(path).empty()) return 0;
  return hints.probability ? 2 : 1;
}

}  // namespace

ReplyCells::ReplyCells(ReplyOptions options, ColumnNamed column)
    : options_(std::move(options)), column_(std::move(column)) {}

Column* ReplyCells::CellOf(std::string_view name, std::string_view ending, std::string_view key) {
  return column_(name_.assign(name).append(ending).append(key));
}

void ReplyCells::AddWord(std::string_view name, std::string_view ending, std::string_view word) {
  if (Column* column = CellOf(name, ending)) column->AddWord(word);
}

void ReplyCells::Add(std::string_view name, const Reply& reply) {
  std::string_view outcome = OutcomeOf(reply.ending);
  const std::string_view text = AfterReasoning(reply.text);
  const std::vector<JsonLeaf> leaves = LeavesOfLastObject(text);
  std::string_view written;  // The answer, as a part of the reply's text.
  std::string answer;
  if (options_.answer_key) {
    const auto leaf = std::ranges::find_if(
        leaves, [this](const JsonLeaf& one) { return one.path == *options_.answer_key; });
    if (leaf != leaves.end() && (leaf->is_string || leaf->value != "null")) {
      std::string_view rest = written = BareAnswer(leaf->value);
      TakeQuotedText(rest, '"', answer);
      if (outcome == kOutOfTokens) outcome = kAnswered;  // The object is whole.
    }
  } else if (leaves.empty()) {
    answer = written = BareAnswer(text);
  } else if (outcome == kAnswered) {
    const auto first = std::ranges::find_if(leaves, &JsonLeaf::is_string);
    answer = (first == leaves.end() ? leaves.front() : *first).path;
    outcome = kAnsweredJson;
  }
  AddWord(name, "", answer);
  AddWord(name, kOutcomeEnding, outcome);
  AddWord(name, kModelEnding, reply.model);
  if (Column* column = CellOf(name, kProbabilityEnding))
    column->AddNumber(tokens_.ProbabilityOf(reply, written), Column::kOtherSpelling);
  AddStatedConfidence(name, leaves);
}

void ReplyCells::AddStatedConfidence(std::string_view name, const std::vector<JsonLeaf>& leaves) {
  constexpr size_t kMostKeys = 1000;
  const JsonLeaf* best = nullptr;
  int best_rank = 0;
  for (const JsonLeaf& leaf : leaves) {
    if (leaf.path == options_.answer_key || !ParseNumber(leaf.value)) continue;
    if (ranks_of_keys_.size() > kMostKeys) ranks_of_keys_.clear();
    const auto [rank, is_new] = ranks_of_keys_.try_emplace(leaf.path);
    if (is_new) rank->second = RankOfKey(leaf.path);
    if (rank->second <= best_rank) continue;
    best = &leaf;
    best_rank = rank->second;
  }
  if (Column* column = best == nullptr ? nullptr : CellOf(name, kStatedEnding, best->path))
    column->AddNumber(ParseNumber(best->value).value_or(kNoNumber), Column::kOtherSpelling);
}

}  // namespace neural::io
