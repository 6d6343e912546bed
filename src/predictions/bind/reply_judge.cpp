#include "predictions/bind/reply_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>

#include "core/text.h"
#include "neural/core/error.h"
#include "predictions/labels/label_cache.h"
#include "read/table/reply_columns.h"

namespace neural::io {

ReplyJudge::ReplyJudge(const Roles& roles, const InputOptions& options)
    : roles_(roles), rule_(roles.replies->rule), options_(options), allowed_(rule_.answers) {}

void ReplyJudge::CheckModel(const Chunk& chunk) const {
  Column blank;
  const Column& models = roles_.replies->model.In(chunk, blank);
  const auto is_other = [this](const std::string& name) {
    return !name.empty() && name != rule_.model;
  };
  if (rule_.model.empty() || std::ranges::none_of(models.words(), is_other)) return;
  for (size_t row = 0; row < models.rows(); ++row) {
    if (!is_other(models.Text(row))) continue;
    const std::string start = fmt::format("{}: this reply is from the model {}",
                                          chunk.table.Place(row), Quoted(models.Text(row)));
    if (options_.like) {
      throw Error(
          fmt::format("{}, but the policy was certified on {}.", start, Quoted(rule_.model)),
          "Ask that model, or certify this one with neural threshold.");
    }
    throw Error(fmt::format("{}, and earlier ones are from {}.", start, Quoted(rule_.model)),
                "Give each model's replies a file of their own. neural compare takes two.");
  }
}

std::vector<Failure> ReplyJudge::Judge(const Chunk& chunk, Column& answers) const {
  CheckModel(chunk);
  std::array<Column, 3> scratch;
  const Column& written =
      Renamed(roles_.prediction->In(chunk, scratch[0]), options_.renames, scratch[0]);
  const Column& outcomes = roles_.replies->outcome.In(chunk, scratch[1]);
  const bool is_stated = rule_.confidence == ReplyRule::Confidence::kStated;
  const Column* stated = is_stated ? &roles_.scores.front().In(chunk, scratch[2]) : nullptr;
  LabelCache classes(written);
  LabelCache goes_on(written);
  std::vector<Failure> failures(chunk.rows());
  answers.name = written.name;
  for (size_t row = 0; row < chunk.rows(); ++row) {
    const int32_t code = outcomes.Code(row);
    const std::string_view outcome = code < 0 ? "" : std::string_view(outcomes.words()[code]);
    const int32_t index =
        classes.At(row, [&] { return allowed_.Find(LabelAt(written, row, true)); });
    Failure& failure = failures[row];
    if (outcome.empty() || outcome == kRequestFailed) {
      failure = Failure::kFailed;
    } else if (outcome == kAnswerRefused) {
      failure = Failure::kRefused;
    } else if (outcome == kOutOfTokens &&
               (index < 0 ||
                goes_on.At(row, [&] { return allowed_.BeginsAnother(index) ? 1 : 0; }) == 1)) {
      failure = Failure::kCutOff;
    } else if (index < 0 || outcome == kAnsweredJson ||
               (is_stated && std::isnan(stated->numbers()[row]))) {
      failure = Failure::kOffList;
    }
    answers.AddWord(failure == Failure::kNone ? std::string_view(allowed_.names()[index]) : "");
  }
  return failures;
}

void ReplyJudge::Count(Failure failure, const Chunk& chunk, size_t row) {
  if (++counts_[static_cast<size_t>(failure)] > 1 || failure != Failure::kOffList) return;
  Column blank;
  first_off_list_ =
      fmt::format(" The first off the list is {}, in {}.",
                  Quoted(roles_.prediction->In(chunk, blank).Text(row)), chunk.table.Place(row));
}

std::optional<std::string> ReplyJudge::Note() const {
  const int64_t all = std::reduce(counts_.begin(), counts_.end());
  if (all == 0) return std::nullopt;
  const auto count = [this](Failure failure) {
    return WithCommas(counts_[static_cast<size_t>(failure)]);
  };
  return fmt::format(
      "Replies with no usable answer are wrong, and never accepted: {} failed, {} refused, {} cut "
      "off, {} off the list.{}",
      count(Failure::kFailed), count(Failure::kRefused), count(Failure::kCutOff),
      count(Failure::kOffList), first_off_list_);
}

}  // namespace neural::io
