#include "io/predictions/prediction_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "core/text.h"
#include "io/layout/name_patterns.h"
#include "io/predictions/lookalikes.h"

namespace neural::io {
namespace {

// Amounts of held rows, in numbers of 8 bytes.
constexpr size_t kValuesForFirstTry = 20'000;
constexpr size_t kMostValuesWhenBounded = 2'000'000;
constexpr size_t kValuesInBatch = 500'000;

size_t ValuesIn(const Chunk& chunk) {
  size_t values = chunk.rows();
  for (const Table* table : {&chunk.predictions, &chunk.labels}) {
    for (const Column& column : table->columns) values += column.bytes() / sizeof(double);
  }
  return values;
}

}  // namespace

PredictionStream::PredictionStream(InputOptions options, ThreadPool& pool, Progress progress,
                                   Consumer consume)
    : options_(std::move(options)),
      pool_(pool),
      progress_(std::move(progress)),
      consume_(std::move(consume)),
      wanted_([this](std::string_view name) { return IsWanted(name); }),
      next_try_(kValuesForFirstTry) {
  if (options_.labels_file) label_file_.emplace(ByteSource::Open(*options_.labels_file, memory()));
}

// A column that is new may be the score of a class that earlier rows lacked.
bool PredictionStream::IsWanted(std::string_view name) const {
  const std::string lower = Lowercase(name);
  return !builder_ || used_columns_.Find(lower) >= 0 || seen_columns_.Find(lower) < 0 ||
         (label_file_ && NamesRowId(name));
}

void PredictionStream::Read(ByteSource source, size_t part, size_t parts) try {
  const std::string activity = "Reading " + source.name();
  const std::unique_ptr<TableSource> chunks = OpenTable(std::move(source));
  for (std::span<Table> next; !(next = chunks->Next(pool_, wanted_)).empty();) {
    Add(next);
    const double share = chunks->share();
    progress_.Advance(
        activity,
        share < 0 ? share : (static_cast<double>(part) + share) / static_cast<double>(parts));
  }
} catch (const std::bad_alloc&) {
  held_.clear();
  throw Error(fmt::format("memory ran out after {} rows.",
                          WithCommas(rows_ + static_cast<int64_t>(held_rows_))),
              "With --bounded, an input of any size takes a fixed amount.");
}

void PredictionStream::Add(std::span<Table> tables) {
  // Empty tables go to the back, where their buffers stay for the source to use again.
  const auto empty =
      std::ranges::stable_partition(tables, [](const Table& table) { return table.rows() > 0; });
  tables = tables.first(tables.size() - empty.size());
  chunks_.resize(std::max(chunks_.size(), tables.size()));
  for (size_t i = 0; i < tables.size(); ++i) std::swap(chunks_[i].predictions, tables[i]);
  AddChunks(std::span(chunks_).first(tables.size()));
  for (size_t i = 0; i < tables.size(); ++i) std::swap(chunks_[i].predictions, tables[i]);
}

void PredictionStream::AddChunks(std::span<Chunk> chunks) {
  if (chunks.empty()) return;
  if (label_file_) {
    for (Chunk& chunk : chunks) label_file_->Attach(chunk, pool_, wanted_);
  }
  if (!builder_) {
    Hold(chunks);
    return;
  }
  for (const Chunk& chunk : chunks) RefuseNewScoreColumns(chunk.predictions);
  Emit(chunks);
}

void PredictionStream::Hold(std::span<Chunk> chunks) {
  for (Chunk& chunk : chunks) {
    held_rows_ += chunk.rows();
    held_values_ += ValuesIn(chunk);
    held_.push_back(std::exchange(chunk, {}));
  }
  const bool must_decide = options_.bounded && held_values_ >= kMostValuesWhenBounded;
  if (held_values_ < next_try_ && !must_decide) return;
  next_try_ = 8 * held_values_;
  std::optional<Roles> roles;
  try {
    roles = RecogniseLayout(held_, options_);
  } catch (const Undecided&) {
    if (must_decide) throw;
  }
  if (roles && (roles->is_settled || must_decide)) Begin(std::move(*roles));
}

void PredictionStream::Begin(Roles roles) {
  progress_.Note(roles.note);
  for (const auto* refs : {&roles.truth, &roles.scores}) {
    for (const ColumnRef& ref : *refs) used_columns_.Intern(Lowercase(ref.name()));
  }
  for (const auto* ref : {&roles.prediction, &roles.weight, &roles.by}) {
    if (*ref) used_columns_.Intern(Lowercase((*ref)->name()));
  }
  for (const Chunk& chunk : held_) {
    for (const Table* table : {&chunk.predictions, &chunk.labels}) {
      for (const Column& column : table->columns) seen_columns_.Intern(Lowercase(column.name));
    }
  }
  builder_.emplace(std::move(roles), options_);

  for (size_t begin = 0, end = 0; begin < held_.size(); begin = end) {
    const std::string& source = held_[begin].predictions.source;
    for (size_t values = 0;
         end < held_.size() && values < kValuesInBatch && held_[end].predictions.source == source;
         ++end) {
      values += ValuesIn(held_[end]);
    }
    Emit(std::span(held_).subspan(begin, end - begin));
    for (size_t i = begin; i < end; ++i) held_[i] = {};
  }
  held_ = {};
  held_rows_ = 0;
}

void PredictionStream::RefuseNewScoreColumns(const Table& table) {
  const auto& affixes = builder_->roles().score_affixes;
  if (!affixes) return;
  const auto is_fraction = [](double number) { return number > std::floor(number); };
  for (const Column& column : table.columns) {
    if (seen_columns_.Find(Lowercase(column.name)) >= 0 ||
        !Between(column.name, affixes->first, affixes->second) ||
        std::ranges::none_of(column.numbers(), is_fraction)) {
      continue;
    }
    throw Error(fmt::format("{}: column {} looks like the score of a class that earlier rows lack.",
                            table.Place(0), Quoted(column.name)),
                "Give all rows the same score columns, or name those to read with --scores.");
  }
}

void PredictionStream::Emit(std::span<const Chunk> chunks) {
  const PredictionBatch batch = builder_->Build(chunks, pool_);
  rows_ += static_cast<int64_t>(batch.rows());
  skipped_rows_ += batch.skipped_rows;
  consume_(batch);
}

void PredictionStream::Finish(std::string_view source) {
  if (!builder_ && held_.empty()) throw Error(fmt::format("{} has no rows.", source));
  if (label_file_) label_file_->Finish(pool_);
  if (!builder_) Begin(RecogniseLayout(held_, options_));
  if (builder_->roles().other_labels == OtherLabels::kAdded) {
    if (const auto warning = LookalikeWarning(builder_->classes())) progress_.Note(*warning);
  }
  if (rows_ == 0) {
    throw Error(fmt::format("{} has no valid rows: all {} have a missing value.", source,
                            WithCommas(skipped_rows_)));
  }
}

}  // namespace neural::io
