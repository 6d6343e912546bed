#include "predictions/prediction_stream.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <utility>

#include "core/answers_mark.h"
#include "core/owners.h"
#include "core/text.h"
#include "predictions/find_roles.h"
#include "predictions/guess/name_patterns.h"
#include "predictions/settled_options.h"
#include "read/files/row_order.h"
#include "read/table/column_names.h"
#include "read/table/undecided.h"

namespace neural::io {
namespace {

void RefuseChosenRows(const Chunk& chunk) {
  for (const Table* table : {&chunk.table, &chunk.labels}) {
    if (std::ranges::none_of(table->columns, MarksChosenRows, &Column::name)) continue;
    throw Error(fmt::format("{} holds labels for rows that neural label chose by their scores, "
                            "which are no plain sample.",
                            table->source),
                "Get their policy from neural label. To measure or audit, label rows at random.");
  }
}

// Some part of the replies would be guessed to be the label.
void RefuseRepliesAsLabels(const Table& labels) {
  const std::vector<std::string> names = labels.Names();
  const auto is_of_reply = [](const std::string& name) { return name.starts_with("response."); };
  if (!HasName(names, kBatchIdColumn) || HasName(names, "label") ||
      std::ranges::none_of(names, is_of_reply))
    return;
  throw Error(fmt::format("{} holds the replies of a batch job, and no labels.", labels.source),
              "Give a table of ids and labels. To agree with that model, give it to --defer-to.",
              "labels");
}

// Amounts of held rows, in numbers of 8 bytes.
constexpr size_t kValuesForFirstTry = 20'000;
constexpr size_t kMostValuesWhenBounded = 2'000'000;
constexpr size_t kValuesInBatch = 500'000;

size_t ValuesIn(const Chunk& chunk) {
  size_t values = chunk.rows();
  for (const Table* table : {&chunk.table, &chunk.labels}) {
    for (const Column& column : table->columns) values += column.bytes() / sizeof(double);
  }
  return values;
}

NamedColumns ColumnsNamedBy(const InputOptions& options) {
  NamedColumns named{.all = options.scores, .texts = options.keep, .is_text = options.keep_if};
  if (options.id) named.texts.push_back(*options.id);
  named.all.insert(named.all.end(), named.texts.begin(), named.texts.end());
  // Where Arrow holds a reply as a struct, only its text has all of it.
  if (ReplyOptionsOf(options))
    named.texts.insert(named.texts.end(), {"reply", "response", "completion"});
  for (const auto& name : {options.label, options.prediction, options.weight}) {
    if (name) named.all.push_back(*name);
  }
  named.all.insert(named.all.end(), options.by.begin(), options.by.end());
  if (const auto& like = options.like) {
    named.all.insert(named.all.end(), like->score_columns.begin(), like->score_columns.end());
    if (like->prediction_column) named.all.push_back(*like->prediction_column);
  }
  return named;
}

// Lets the columns that are read as numbers settle their decimal mark. The chunks are of one file.
DecimalMark DecideMark(const Roles& roles, std::span<const Chunk> chunks, bool in_label_file,
                       DecimalMarks& marks) {
  const auto observe = [&](const ColumnRef& ref) {
    for (const Chunk& chunk : chunks) {
      const Column* column = ref.in_label_file() == in_label_file ? ref.FindIn(chunk) : nullptr;
      if (column != nullptr) marks.Observe(ref.TableIn(chunk), *column);
    }
  };
  if (roles.score_form == ScoreForm::kColumns) std::ranges::for_each(roles.scores, observe);
  if (roles.weight) observe(*roles.weight);
  return marks.Decide(in_label_file ? chunks.front().labels : chunks.front().table);
}

void ReadNumbers(const Roles& roles, std::span<Chunk> chunks, DecimalMarks& marks) {
  const std::array<DecimalMark, 2> mark = {DecideMark(roles, chunks, false, marks),
                                           DecideMark(roles, chunks, true, marks)};
  const auto read = [&](const ColumnRef& ref) {
    for (Chunk& chunk : chunks) {
      if (Column* column = ref.FindIn(chunk))
        column->ReadAmounts(mark[ref.in_label_file() ? 1 : 0]);
    }
  };
  if (roles.score_form == ScoreForm::kColumns) std::ranges::for_each(roles.scores, read);
  if (roles.weight) read(*roles.weight);
}

// How many of the chunks, from the first, are of one source and hold about so many values.
size_t LengthOfRun(std::span<const Chunk> chunks, size_t most_values) {
  size_t count = 0;
  for (size_t values = 0; count < chunks.size() && values < most_values &&
                          chunks[count].table.source == chunks[0].table.source;
       ++count) {
    values += ValuesIn(chunks[count]);
  }
  return count;
}

}  // namespace

PredictionStream::PredictionStream(InputOptions options, ThreadPool& pool, Progress progress,
                                   Consumer consume)
    : options_(Settled(std::move(options))),
      pool_(pool),
      progress_(std::move(progress)),
      consume_(std::move(consume)),
      chunks_(ColumnsNamedBy(options_)),
      choice_(chunks_.Choice([this](std::string_view name) { return IsWanted(name); })),
      marks_(options_.decimal),
      next_try_(kValuesForFirstTry) {
  if (options_.truth == Truth::kUnused) options_.labels_file.reset();
  if (const std::optional<ReplyOptions> replies = ReplyOptionsOf(options_)) {
    std::optional<std::string> named = options_.prediction;
    if (!named && options_.like) named = options_.like->prediction_column;
    replies_.emplace(*replies, options_.answer ? named : std::nullopt);
  }
  if (!options_.labels_file) return;
  labels_ = std::make_unique<TableFiles>(std::vector{*options_.labels_file},
                                         SourceOptionsOf(options_, progress_), memory(),
                                         options_.truth == Truth::kOptional);
}

void PredictionStream::AttachLabels() {
  if (!labels_) return;
  chunks_.AddLabels(std::move(labels_), NameOfInput({*options_.labels_file}), options_,
                    options_.truth == Truth::kOptional);
}

SourceOptions PredictionStream::source_options() const {
  SourceOptions options = SourceOptionsOf(options_, progress_);
  options.replies = ReplyOptionsOf(options_);
  options.keeps_empty_rows = options_.truth == Truth::kUnused && !options_.id;
  options.keeps_empty_pairs = options_.multilabel && !options_.id;
  return options;
}

void PredictionStream::LayOutReplies(std::span<Table> tables) {
  if (!builder_) replies_->Search(tables);
  replies_->LayOut(tables, pool_);
  // A batch job answers in any order, and has its own name for the id.
  const bool is_first = !builder_ && held_.empty();
  for (Table& table : tables) {
    const auto ids = std::ranges::find(table.columns, kBatchIdColumn, &Column::name);
    if (ids == table.columns.end() || ReplyColumnsOf(table).empty()) continue;
    if (is_first && !options_.id) {
      options_.id = kBatchIdColumn;
      has_batch_ids_ = true;
    }
    if (options_.id && !HasName(table.Names(), *options_.id)) ids->name = *options_.id;
  }
}

// A column that is new may be the score of a class that earlier rows lacked.
bool PredictionStream::IsWanted(std::string_view name) const {
  const std::string key = NameKey(name);
  return !builder_ || used_columns_.Find(key) >= 0 || seen_columns_.Find(key) < 0;
}

void PredictionStream::Read(const std::vector<std::string>& paths) {
  RefuseStandardInputTwice(paths, options_.labels_file);
  TableFiles files(paths, source_options(), memory(), options_.truth == Truth::kOptional);
  Read(files, NameOfInput(paths));
}

void PredictionStream::Read(TableSource& source, std::string_view name) try {
  const std::string activity = fmt::format("Reading {}", name);
  for (std::span<Table> tables; !(tables = source.Next(pool_, choice_)).empty();) {
    Add(tables);
    progress_.Advance(activity, source.share());
  }
} catch (const std::bad_alloc&) {
  held_.clear();
  throw Error(fmt::format("memory ran out after {} rows.",
                          WithCommas(rows_ + static_cast<int64_t>(held_rows_))),
              "With --bounded, an input of any size takes a fixed amount.", "bounded");
}

void PredictionStream::Add(std::span<Table> tables) {
  if (replies_) LayOutReplies(tables);
  AttachLabels();
  chunks_.Add(tables, pool_, [this](std::span<Chunk> chunks) {
    if (chunks.front().rows() == 0) return;
    if (!builder_) RefuseChosenRows(chunks.front());
    if (!builder_ && !options_.label) RefuseRepliesAsLabels(chunks.front().labels);
    if (!builder_) return Hold(chunks);
    for (const Chunk& chunk : chunks) RefuseNewScoreColumns(chunk.table);
    Emit(chunks);
  });
}

void PredictionStream::Hold(std::span<Chunk> chunks) {
  if (const auto revise = std::exchange(options_.revise, nullptr)) {
    std::vector<std::string> names;
    for (const Column& column : chunks.front().table.columns) names.push_back(column.name);
    options_ = Settled(revise(names));
    if (has_batch_ids_) options_.id = kBatchIdColumn;
  }
  // `train --other` writes rows whose label has no score, and this column.
  if (std::ranges::count(chunks.front().table.columns, kOtherColumn, &Column::name) > 0)
    options_.open_set = true;
  for (Chunk& chunk : chunks) {
    held_rows_ += chunk.rows();
    held_values_ += ValuesIn(chunk);
    held_.push_back(std::exchange(chunk, {}));
  }
  const bool must_decide = options_.bounded && held_values_ >= kMostValuesWhenBounded;
  if (held_values_ < next_try_ && !must_decide) return;
  next_try_ = 8 * held_values_;
  std::optional<Finding<Roles>> roles;
  try {
    roles = FindRolesOfHeldRows();
  } catch (const Undecided&) {
    if (must_decide) throw;
  }
  if (roles && (roles->is_settled || must_decide)) Begin(std::move(roles->value));
}

Finding<Roles> PredictionStream::FindRolesOfHeldRows() const {
  Finding<Roles> roles = FindRoles(held_, options_);
  // Later rows may tell the decimal mark too.
  DecimalMarks trial = marks_;
  DecideMark(roles.value, std::span(held_).first(LengthOfRun(held_, SIZE_MAX)), false, trial);
  return roles;
}

void PredictionStream::Begin(Roles roles) {
  progress_.Note(
      fmt::format("{}: {}.", held_.front().table.source, fmt::join(roles.clauses, "; ")));
  if (options_.keeps_key_columns || (options_.labels_file && !options_.id)) {
    for (const Column* column : KeyColumnsOf(held_.front().table)) {
      if (options_.keeps_key_columns) roles.kept.emplace_back(column->name, 0, false);
      used_columns_.Intern(NameKey(column->name));
    }
  }
  for (const ColumnRef& ref : roles.Columns()) used_columns_.Intern(NameKey(ref.name()));
  for (const Chunk& chunk : held_) {
    for (const Column& column : chunk.table.columns) seen_columns_.Intern(NameKey(column.name));
  }
  builder_.emplace(std::move(roles), options_);
  DecideMark(builder_->roles(), std::span(held_).first(LengthOfRun(held_, SIZE_MAX)), false,
             marks_);

  for (std::span<Chunk> left = held_; !left.empty();) {
    const std::span<Chunk> run = left.first(LengthOfRun(left, kValuesInBatch));
    Emit(run);
    for (Chunk& chunk : run) chunk = {};
    left = left.subspan(run.size());
  }
  held_ = {};
  held_rows_ = 0;
}

void PredictionStream::RefuseNewScoreColumns(const Table& table) {
  const auto& affixes = builder_->roles().score_affixes;
  if (!affixes) return;
  const auto is_fraction = [](double number) { return number > std::floor(number); };
  for (const Column& column : table.columns) {
    if (seen_columns_.Find(NameKey(column.name)) >= 0 ||
        !Between(column.name, affixes->first, affixes->second) ||
        std::ranges::none_of(column.numbers(), is_fraction)) {
      continue;
    }
    throw Error(fmt::format("{}: column {} looks like the score of a class that earlier rows lack.",
                            table.Place(0), Quoted(column.name)),
                "Give all rows the same score columns, or name those to read with --scores.",
                "scores");
  }
}

void PredictionStream::Emit(std::span<Chunk> chunks) {
  ReadNumbers(builder_->roles(), chunks, marks_);
  latest_ = builder_->Build(chunks, pool_);
  rows_ += static_cast<int64_t>(latest_.rows());
  skipped_rows_ += latest_.skipped_rows;
  consume_(latest_);
}

void PredictionStream::Finish(std::string_view name) {
  const bool has_rows = builder_ || !held_.empty();
  if (!has_rows && options_.truth == Truth::kRequired)
    throw Error(fmt::format("{} has no rows.", name));
  AttachLabels();
  const int64_t left_out = chunks_.Finish(pool_);
  if (!has_rows) return;
  if (!builder_) Begin(FindRolesOfHeldRows().value);
  if (left_out > 0) {
    ScoreMatrix no_scores = latest_.scores;
    no_scores.rows = 0;
    consume_({.schema = latest_.schema,
              .scores = no_scores,
              .source = latest_.source,
              .skipped_rows = left_out,
              .unit = latest_.unit});
  }
  builder_->NoteRows(progress_);
  if (rows_ == 0 && options_.truth == Truth::kRequired) {
    throw Error(fmt::format(
        "{} has no valid rows: all {} are left out, for a missing value or their label.", name,
        WithCommas(skipped_rows_)));
  }
}

}  // namespace neural::io
