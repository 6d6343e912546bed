#include "predictions/bind/chunk_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/score_checks.h"
#include "core/score_type.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

size_t BestItem(std::span<const double> items) {
  return std::ranges::max_element(items) - items.begin();
}

}  // namespace

RowFault NoNumberFault(const Table& table, const Column& column, size_t row,
                       std::string_view what) {
  const std::string text = column.Text(row);
  const std::string cause = text.empty() ? fmt::format("the {} is missing or NaN", what)
                                         : fmt::format("{} is not a {}", Quoted(text), what);
  const bool missing = IsMissing(text);
  return {.message = fmt::format("{}: {}.", table.Place(column, row), cause),
          .remedy = missing ? kMendOrSkip : "Mend the row.",
          .is_missing_value = missing,
          .is_no_number = true};
}

ChunkScores::ChunkScores(const Chunk& chunk, const Roles& roles, const Dictionary& keys,
                         const InputOptions& options)
    : table_(roles.scores.empty() ? chunk.table : roles.scores[0].TableIn(chunk)),
      roles_(roles),
      kind_(options.score_kind),
      logprobs_(options.logprobs),
      lowest_(-kEndless),
      highest_(kEndless) {
  if (kind_ == ScoreKind::kLogit) highest_ = std::numeric_limits<double>::max();
  if (kind_ == ScoreKind::kProbability) {
    if (!logprobs_) lowest_ = -kProbabilitySlack;
    highest_ = logprobs_ ? std::log1p(kProbabilitySlack) : 1 + kProbabilitySlack;
  }
  for (const ColumnRef& ref : roles.scores) {
    const Column* found = &ref.In(chunk, blank_);
    if (found != &blank_ && found->type > roles.score_type) {
      throw Error(fmt::format("{} has scores of a higher precision than the rows before it.",
                              table_.source),
                  "Save all parts with the same dtype.");
    }
    columns_.push_back(found == &blank_ ? nullptr : found);
  }
  if (roles.score_form != ScoreForm::kMap) return;
  for (const std::string& word : column(0).words()) slot_of_word_.push_back(keys.Find(word));
}

void ChunkScores::Gather(std::span<double> out) {
  const size_t rows = table_.rows();
  const size_t width = roles_.score_count;
  if (roles_.score_form == ScoreForm::kColumns) {
    constexpr size_t kRowsInCache = 64;
    for (size_t first = 0; first < rows; first += kRowsInCache) {
      const size_t end = std::min(rows, first + kRowsInCache);
      for (size_t i = 0; i < width; ++i) {
        const std::span<const double> numbers = column(i).numbers();
        for (size_t row = first; row < end; ++row) out[row * width + i] = numbers[row];
      }
    }
  } else {
    for (size_t row = 0; row < rows; ++row) GatherRow(row, out.subspan(row * width, width));
  }
  FindFaults(out);
  if (!logprobs_) return;
  for (double& score : out) score = std::exp(score);
}

void ChunkScores::FindFaults(std::span<const double> all) {
  const size_t rows = table_.rows();
  const size_t width = roles_.score_count;
  const bool softmax = kind_ == ScoreKind::kLogit && width > 1;
  if (!softmax && AllWithin(all, lowest_, highest_)) return;
  for (size_t row = 0; row < rows; ++row) {
    const std::span<const double> scores = all.subspan(row * width, width);
    const auto is_valid = [this](double score) { return IsValid(score); };
    if (std::ranges::all_of(scores, is_valid) &&
        !(softmax && scores[BestItem(scores)] == -kEndless)) {
      continue;
    }
    faulty_.resize(rows);
    faulty_[row] = true;
  }
}

// Leaves a NaN wherever the list is at fault.
void ChunkScores::GatherRow(size_t row, std::span<double> out) const {
  const std::span<const double> items = column(0).Items(row);
  const std::span<const int32_t> keys = column(0).Keys(row);
  if (roles_.score_form == ScoreForm::kList && keys.empty() && items.size() == out.size()) {
    std::ranges::copy(items, out.begin());
    return;
  }
  std::ranges::fill(out, kNoNumber);
  if (roles_.score_form == ScoreForm::kTopEntry && !keys.empty()) {
    if (std::ranges::all_of(items, [this](double score) { return IsValid(score); })) {
      out[0] = items[BestItem(items)];
    }
  } else if (roles_.score_form == ScoreForm::kMap && keys.size() == out.size()) {
    for (size_t i = 0; i < keys.size(); ++i) {
      if (slot_of_word_[keys[i]] >= 0) out[slot_of_word_[keys[i]]] = items[i];
    }
  }
}

const std::string& ChunkScores::TopKey(size_t row) const {
  return column(0).words()[column(0).Keys(row)[BestItem(column(0).Items(row))]];
}

RowFault ChunkScores::FaultOf(size_t row) const {
  if (roles_.score_form != ScoreForm::kColumns) return ListFault(row);
  for (size_t i = 0; i < columns_.size(); ++i) {
    const double score = column(i).numbers()[row];
    if (IsValid(score)) continue;
    if (!std::isnan(score)) return RangeFault(column(i), row, score);
    if (roles_.replies) {
      return {table_.Place(row) + ": the reply has no logprobs for the tokens of its answer.",
              "Ask for logprobs in every request, or leave such rows out with --skip-invalid.",
              true};
    }
    if (columns_[i] != nullptr) return NoNumberFault(table_, column(i), row, "score");
    Column absent;
    absent.name = roles_.scores[i].name();
    absent.Resize(row + 1);
    return NoNumberFault(table_, absent, row, "score");
  }
  return RangeFault(column(0), row, -kEndless);
}

RowFault ChunkScores::ListFault(size_t row) const {
  const Column& list = column(0);
  const std::span<const double> items = list.Items(row);
  const std::span<const int32_t> keys = list.Keys(row);
  if (items.empty()) return NoNumberFault(table_, list, row, "list of scores");
  const std::string place = table_.Place(list, row);
  if (keys.empty() != (roles_.score_form == ScoreForm::kList)) {
    return {place + ": some rows name the classes of their scores, and some do not.",
            "Mend the row."};
  }
  if (roles_.score_form != ScoreForm::kTopEntry && items.size() != roles_.score_count) {
    return {fmt::format("{}: {} scores, where other rows have {}.", place, items.size(),
                        roles_.score_count),
            "Mend the row."};
  }
  for (const double score : items) {
    if (std::isnan(score)) {
      return {place + ": a score is missing or NaN.", kMendOrSkip, true};
    }
    if (!IsValid(score)) return RangeFault(list, row, score);
  }
  if (keys.empty() || items[BestItem(items)] == -kEndless) return RangeFault(list, row, -kEndless);
  return {
      place + ": the scores are not of the same classes as in the rows before.",
      "Give every row a score for each class. If rows list only their best, leave out --bounded.",
      false, "bounded"};
}

bool ChunkScores::AreNeverAboveZero() const {
  const auto is_above = [](double score) { return score > kProbabilitySlack; };
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (std::ranges::any_of(column(i).numbers(), is_above)) return false;
    for (size_t row = 0; row < table_.rows(); ++row) {
      if (std::ranges::any_of(column(i).Items(row), is_above)) return false;
    }
  }
  return true;
}

RowFault ChunkScores::RangeFault(const Column& column, size_t row, double score) const {
  const std::string place = table_.Place(column, row);
  if (logprobs_) {
    return {fmt::format("{}: {} is above 0, so it is no logarithm of a probability.", place,
                        FewestDigits(column.type, score)),
            "Leave out --logprobs for probabilities, and give --logits for logits.", false,
            "logprobs"};
  }
  if (kind_ == ScoreKind::kProbability) {
    return {
        fmt::format("{}: {} is outside 0..1, so it is no probability.", place,
                    FewestDigits(column.type, score)),
        fmt::format("Say what the scores are: {}, or --raw for any numbers that rank the rows.{}",
                    AreNeverAboveZero() ? "--logprobs" : "--logits",
                    roles_.prediction ? " Or measure the predictions alone with --no-scores." : ""),
        false, AreNeverAboveZero() ? "logprobs" : "logits"};
  }
  return {fmt::format("{}: {} no probability.", place,
                      score > 0 ? "a logit of +inf gives" : "logits that are all -inf give"),
          "Mend the row. With --raw the scores need only rank the rows.", false, "raw"};
}

}  // namespace neural::io
