#include "predictions/paired_predictions.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "predictions/prediction_stream.h"
#include "read/files/row_order.h"
#include "read/table/reply_columns.h"

namespace neural::io {
namespace {

Predictions ReadOneOfPair(const std::string& path, InputOptions options, ThreadPool& pool,
                          const Progress& progress) {
  options.keeps_key_columns = !options.id;
  if (options.answer) {
    // Of two models, it is about those that have replies.
    options.revise = [revised = options](std::span<const std::string> columns) mutable {
      if (revised.revise) revised = revised.revise(columns);
      if (!HoldsReplies(columns)) revised.answer.reset();
      return revised;
    };
  }
  Predictions all;
  PredictionStream stream(std::move(options), pool, progress,
                          [&all](const PredictionBatch& batch) { all.Append(batch); });
  stream.Read({path});
  stream.Finish(NameOfInput({path}));
  return all;
}

PlaceOfRow PlacesIn(const Predictions& rows) {
  return [&rows](size_t row) {
    return fmt::format("{}, {} {}", rows.source, rows.unit, rows.lines[row]);
  };
}

// Those rows, in that order. The others count as skipped.
void KeepRows(std::span<const size_t> chosen, Predictions& rows) {
  rows.skipped_rows += static_cast<int64_t>(rows.labels.size() - chosen.size());
  const auto keep = [chosen](auto& values, size_t width = 1) {
    if (values.empty()) return;
    const auto all = std::exchange(values, {});
    values.reserve(chosen.size() * width);
    for (const size_t row : chosen)
      values.insert(values.end(), all.data() + row * width, all.data() + (row + 1) * width);
  };
  keep(rows.labels);
  keep(rows.scores, rows.score_columns);
  keep(rows.predictions);
  keep(rows.weights);
  keep(rows.slices, std::max<size_t>(1, rows.schema.slice_columns.size()));
  keep(rows.tags, rows.schema.classes.size());
  keep(rows.predicted_tags, rows.schema.classes.size());
  keep(rows.unusual);
  keep(rows.failures);
  keep(rows.lines);
  const auto keep_texts = [chosen](TextColumn& texts) {
    const TextColumn all = std::exchange(texts, TextColumn(texts.name()));
    for (const size_t row : chosen) texts.Add(all[row]);
  };
  keep_texts(*rows.ids);
  std::ranges::for_each(rows.kept, keep_texts);
}

[[noreturn]] void FailLoneRow(const Predictions& rows, size_t row, const Predictions& other) {
  throw Error(fmt::format("{}: the id {} has no partner in {}.", PlacesIn(rows)(row),
                          Quoted((*rows.ids)[row]), other.source),
              "Give both models' predictions for the same rows, or leave out those with no partner "
              "with --skip-invalid.",
              "skip-invalid");
}

void MatchById(Predictions& a, Predictions& b, bool skips_lone_rows) {
  Dictionary rows_of_b;
  for (size_t row = 0; row < b.labels.size(); ++row) {
    if (std::cmp_not_equal(rows_of_b.Intern(IdKey((*b.ids)[row])), row))
      throw RepeatedId(PlacesIn(b)(row), (*b.ids)[row], {});
  }
  std::vector<size_t> of_a;
  std::vector<size_t> of_b;
  std::vector<bool> is_matched(b.labels.size());
  for (size_t row = 0; row < a.labels.size(); ++row) {
    const int32_t partner = rows_of_b.Find(IdKey((*a.ids)[row]));
    if (partner < 0 && !skips_lone_rows) FailLoneRow(a, row, b);
    if (partner < 0) continue;
    if (is_matched[partner]) throw RepeatedId(PlacesIn(a)(row), (*a.ids)[row], {});
    is_matched[partner] = true;
    of_a.push_back(row);
    of_b.push_back(partner);
  }
  const auto lone = std::find(is_matched.begin(), is_matched.end(), false);
  if (lone != is_matched.end() && (!skips_lone_rows || of_b.empty()))
    FailLoneRow(b, lone - is_matched.begin(), a);
  KeepRows(of_a, a);
  KeepRows(of_b, b);
}

}  // namespace

std::pair<Predictions, Predictions> ReadPairedPredictions(const std::string& path_a,
                                                          const std::string& path_b,
                                                          const InputOptions& options,
                                                          ThreadPool& pool,
                                                          const Progress& progress) {
  Predictions a = ReadOneOfPair(path_a, options, pool, progress);
  InputOptions unsliced = options;
  unsliced.by.clear();  // The slices of A serve both.
  Predictions b = ReadOneOfPair(path_b, unsliced, pool, progress);
  PairPredictions(a, b, options);
  return {std::move(a), std::move(b)};
}

void PairPredictions(Predictions& a, Predictions& b, const InputOptions& options) {
  // The replies of a batch job have ids of their own.
  if (options.id || (a.ids && b.ids)) {
    if (!options.id) a.kept.resize(options.keep.size());
    if (!options.id) b.kept.resize(options.keep.size());
    return MatchById(a, b, options.skip_invalid);
  }
  RequireSameOrder(a, b);
  DropKeyColumns(a, options);
  DropKeyColumns(b, options);
}

void RequireSameOrder(const Predictions& a, const Predictions& b) {
  const std::vector<KeyPair> pairs = PairKeyColumns(a.kept, b.kept, true);
  for (const KeyPair& pair : pairs)
    RequireSameKeys(a.kept[pair.ours], PlacesIn(a), b.kept[pair.theirs], PlacesIn(b));
  for (const Predictions* rows : {&a, &b}) {
    if (!pairs.empty() || !rows->ids || rows->ids->name() != kBatchIdColumn) continue;
    throw Error(fmt::format("{} holds the replies of a batch job, which come in any order, and no "
                            "column of the other file has their ids.",
                            rows->source),
                fmt::format("Give the other file a column {}.", kBatchIdColumn));
  }
}

void DropKeyColumns(Predictions& rows, const InputOptions& options) {
  const auto is_unwanted = [&options](const TextColumn& column) {
    return !options.keep_if || !options.keep_if(column.name());
  };
  const auto first = rows.kept.begin() + std::min(std::ssize(options.keep), std::ssize(rows.kept));
  rows.kept.erase(std::remove_if(first, rows.kept.end(), is_unwanted), rows.kept.end());
}

}  // namespace neural::io
