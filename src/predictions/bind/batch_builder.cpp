#include "predictions/bind/batch_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "predictions/bind/chunk_rows.h"
#include "predictions/labels/lookalikes.h"
#include "read/files/row_order.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

// Those of options.keep, and then those of this chunk that pass options.keep_if.
std::vector<ColumnRef> KeptColumns(const Roles& roles, const InputOptions& options,
                                   const Chunk& chunk) {
  std::vector<ColumnRef> kept = roles.kept;
  for (const Table* table : {&chunk.table, &chunk.labels}) {
    for (size_t i = 0; i < table->columns.size() && options.keep_if; ++i) {
      const std::string& name = table->columns[i].name;
      if (options.keep_if(name) && std::ranges::count(kept, name, &ColumnRef::name) == 0) {
        kept.emplace_back(name, i, table == &chunk.labels);
      }
    }
  }
  return kept;
}

// `skipped` has the rows of each chunk to leave out, in order.
void CopyTexts(const ColumnRef& ref, std::span<const Chunk> chunks,
               std::span<const std::vector<size_t>> skipped, ThreadPool& pool, TextColumn& texts) {
  std::vector<TextColumn> parts(chunks.size());
  pool.ParallelFor(chunks.size(), [&](size_t i) {
    Column blank;
    const Column& column = ref.In(chunks[i], blank);
    TextColumn part;  // On this thread's stack, since neighbours would share a cache line.
    auto next_skipped = skipped[i].begin();
    for (size_t row = 0; row < column.rows(); ++row) {
      if (next_skipped != skipped[i].end() && *next_skipped == row) {
        ++next_skipped;
      } else {
        column.AddTextTo(row, part);
      }
    }
    parts[i] = std::move(part);
  });
  if (texts.name() != ref.name()) texts = TextColumn(ref.name());
  texts.Clear();
  for (const TextColumn& part : parts) texts.Append(part);
}

// A blank cell is no mark.
void AddMarks(const ColumnRef& ref, const Chunk& chunk, std::span<const size_t> skipped,
              std::vector<uint8_t>& marks) {
  Column blank;
  const Column& column = ref.In(chunk, blank);
  LabelCache cache(column);
  for (size_t row = 0; row < column.rows(); ++row) {
    if (!skipped.empty() && skipped.front() == row) {
      skipped = skipped.subspan(1);
      continue;
    }
    marks.push_back(static_cast<uint8_t>(cache.At(row, [&] {
      const std::string text = column.Label(row);
      if (const std::optional<bool> mark = IsMissing(text) ? false : ParseBoolean(text))
        return *mark ? 1 : 0;
      throw Error(
          fmt::format("{}: {} is neither 0 nor 1.", chunk.table.Place(column, row), Quoted(text)),
          "Mend the row, or rename the column if it does not mark unusual rows.");
    })));
  }
}

}  // namespace

BatchBuilder::BatchBuilder(Roles roles, const InputOptions& options)
    : roles_(std::move(roles)), options_(options), classes_(roles_.labels) {
  for (const std::string& key : roles_.score_keys) score_keys_.Intern(key);
  batch_.schema = roles_.Schema(options);
  if (roles_.replies) replies_.emplace(roles_, options);
  if (roles_.tags) tag_names_ = ClassTable(roles_.labels.classes);
  batch_.score_columns = roles_.score_count;
  batch_.score_type = options.logprobs ? ScoreType::kFloat64 : roles_.score_type;
}

std::vector<ChunkTags> BatchBuilder::TagsOf(std::span<const Chunk> chunks,
                                            const std::optional<TagCells>& cells, TagSide side,
                                            std::vector<uint8_t>& out) const {
  std::vector<ChunkTags> tags;
  size_t rows = 0;
  for (size_t i = 0; i < chunks.size() && cells && !cells->columns.empty(); ++i) {
    tags.emplace_back(chunks[i], *cells, side, tag_names_, options_);
    rows += chunks[i].rows();
  }
  out.resize(rows * tag_names_.size());
  return tags;
}

PredictionBatch BatchBuilder::Build(std::span<const Chunk> chunks, ThreadPool& pool) {
  const size_t width = roles_.score_count;
  std::vector<ChunkScores> scores;
  const size_t tag_count = tag_names_.size();
  std::vector<ChunkTags> truth = TagsOf(chunks, roles_.tags, TagSide::kTruth, batch_.tags);
  std::vector<ChunkTags> predicted =
      TagsOf(chunks, roles_.predicted_tags, TagSide::kPrediction, batch_.predicted_tags);
  std::vector<size_t> starts = {0};
  scores.reserve(chunks.size());
  for (const Chunk& chunk : chunks) {
    scores.emplace_back(chunk, roles_, score_keys_, options_);
    starts.push_back(starts.back() + chunk.rows());
  }
  batch_.scores.resize(starts.back() * width);
  pool.ParallelFor(chunks.size(), [&](size_t i) {
    const auto own = [&](std::vector<uint8_t>& cells) {
      return std::span(cells).subspan(starts[i] * tag_count, chunks[i].rows() * tag_count);
    };
    if (!truth.empty()) truth[i].Gather(own(batch_.tags));
    if (!predicted.empty()) predicted[i].Gather(own(batch_.predicted_tags));
    scores[i].Gather(std::span(batch_.scores).subspan(starts[i] * width, chunks[i].rows() * width));
  });

  batch_.source = chunks.front().table.source;
  batch_.unit = chunks.front().table.unit;
  batch_.labels.clear();
  batch_.predictions.clear();
  batch_.weights.clear();
  batch_.slices.clear();
  batch_.lines.clear();
  batch_.unusual.clear();
  batch_.failures.clear();
  std::vector<std::vector<size_t>> skipped(chunks.size());
  for (size_t i = 0; i < chunks.size(); ++i)
    skipped[i] = ChunkRows(*this, chunks[i], scores[i], truth.empty() ? nullptr : &truth[i],
                           predicted.empty() ? nullptr : &predicted[i])
                     .AddAll(starts[i]);
  batch_.skipped_rows = static_cast<int64_t>(starts.back() - batch_.labels.size());
  batch_.scores.resize(batch_.labels.size() * width);
  if (!truth.empty()) batch_.tags.resize(batch_.labels.size() * tag_count);
  if (!predicted.empty()) batch_.predicted_tags.resize(batch_.labels.size() * tag_count);
  unknown_tags_ += std::ranges::count(batch_.tags, kUnknownTag);
  if (!batch_.failures.empty()) batch_.failures.resize(batch_.labels.size());
  for (size_t i = 0; i < chunks.size() && roles_.unusual; ++i)
    AddMarks(*roles_.unusual, chunks[i], skipped[i], batch_.unusual);
  AddTexts(chunks, skipped, pool);

  PredictionSchema& schema = batch_.schema;
  if (roles_.layout != Layout::kCorrectness && schema.classes.size() != classes_.classes().size()) {
    schema.classes = classes_.classes();
  }
  if (schema.slice_names.size() != slices_.size()) schema.slice_names = slices_.names();
  return batch_.Batch();
}

void BatchBuilder::AddTexts(std::span<const Chunk> chunks,
                            std::span<const std::vector<size_t>> skipped, ThreadPool& pool) {
  const std::vector<ColumnRef> kept = KeptColumns(roles_, options_, chunks.front());
  batch_.kept.resize(kept.size());
  for (size_t i = 0; i < kept.size(); ++i)
    CopyTexts(kept[i], chunks, skipped, pool, batch_.kept[i]);
  if (!roles_.id) return;
  if (!batch_.ids) batch_.ids.emplace();
  CopyTexts(*roles_.id, chunks, skipped, pool, *batch_.ids);
  // Look for repeated ids, which takes memory for every row. Matching a file of labels has its own
  // check.
  if (options_.labels_file || options_.bounded || options_.truth != Truth::kRequired) return;
  for (size_t row = 0; row < batch_.ids->rows(); ++row) {
    const size_t known = ids_.size();
    if (std::cmp_less(ids_.Intern(IdKey((*batch_.ids)[row])), known)) {
      throw RepeatedId(fmt::format("{}, {} {}", batch_.source, batch_.unit, batch_.lines[row]),
                       (*batch_.ids)[row], {});
    }
  }
}

void BatchBuilder::NoteRows(const Progress& progress) const {
  const auto rows = [](int64_t count) {
    return fmt::format("{} {}", WithCommas(count), count == 1 ? "row" : "rows");
  };
  if (roles_.labels.others == OtherLabels::kAdded) {
    if (const auto warning = LookalikeWarning(classes_.classes())) progress.Note(*warning);
  }
  if (const auto warning = LookalikeWarning(slices_.names(), "slices")) progress.Note(*warning);
  if (const auto note = replies_ ? replies_->Note() : std::nullopt) progress.Note(*note);
  if (ignored_rows_ > 0)
    progress.Note(fmt::format("--ignore-label leaves out {}.", rows(ignored_rows_)));
  if (unknown_tags_ > 0)
    progress.Note(fmt::format(
        "Pairs of a row and a tag that are left out, since their truth is not known: {}.",
        WithCommas(unknown_tags_)));
  if (unanswered_rows_ > 0)
    progress.Note(fmt::format("The prediction is missing in {}, which counts as a wrong answer.",
                              rows(unanswered_rows_)));
  if (overruled_rows_ > 0) {
    progress.Note(
        fmt::format("In {} the prediction, column {}, is not the highest-scored class. It is taken "
                    "as the model's answer; to "
                    "measure the scores alone, give --scores without --prediction.",
                    rows(overruled_rows_), Quoted(roles_.prediction->name())));
  }
}

}  // namespace neural::io
