#include "model/input/training/training_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/os/machine.h"
#include "core/text.h"
#include "model/input/training/free_text.h"
#include "model/input/training/merge_spellings.h"
#include "model/input/training/time_columns.h"
#include "neural/core/error.h"
#include "read/files/nested_columns.h"
#include "read/table/column_names.h"

namespace neural::io {

namespace {

void TakeOutWeights(const std::string& name, std::string_view source, data::RawTable& table) {
  const auto column = std::ranges::find(table.columns, name, &data::RawColumn::name);
  if (column == table.columns.end() || column->is_text) {
    throw Error(fmt::format("{}: column {} {}, so it cannot be the weight.", source, Quoted(name),
                            column == table.columns.end() ? "has another role" : "holds text"),
                "Give --weight a column of numbers.", "weight");
  }
  const size_t index = column - table.columns.begin();
  for (size_t row = 0; row < table.rows.rows(); ++row) {
    table.rows.weights.push_back(
        static_cast<float>(table.rows.values()(row, index) + column->origin));
  }
  data::LeaveOutColumns(table, {&index, 1});
}

}  // namespace

TrainingCells::TrainingCells(const DataInput& input, const ColumnFlags& flags,
                             const TruthColumns& labels)
    : input_(input), flags_(flags), marks_(input.location().reading.decimal) {
  for (const ColumnRef& ref : labels.columns) {
    if (!ref.in_label_file()) left_out_.push_back(ref.name());
  }
}

bool TrainingCells::IsLeftOut(const Column& column) const {
  // A column that was read for a path into it holds the label or the id too.
  const DataLocation& location = input_.location();
  const auto holds = [&](const std::optional<std::string>& path) {
    return path && LeadsInto(*path, column.name) && !column.words().empty() &&
           column.words().back().find_first_of("[{") == 0;
  };
  return holds(location.label) || holds(location.reading.id) ||
         std::ranges::count(left_out_, column.name) > 0 ||
         (column.name.find('.') != std::string::npos &&
          std::ranges::any_of(nested_left_out_, [&](const std::string& outer) {
            return LeadsInto(column.name, outer);
          }));
}

void TrainingCells::FindFlaggedColumns(const Table& table) {
  const std::vector<std::string> names = table.Names();
  const auto name_of = [&](const std::string& wanted, std::string_view flag) {
    return std::ranges::count(names, wanted) > 0
               ? wanted
               : names[RequireName(names, wanted, table.source, flag)];
  };
  for (const std::string& name : input_.location().ignore) {
    // "meta" stands for all of a nested object's columns.
    const bool is_object =
        MatchName(names, name).empty() && std::ranges::any_of(names, [&](const std::string& inner) {
          return LeadsInto(inner, name);
        });
    is_object ? nested_left_out_.push_back(name) : left_out_.push_back(name_of(name, "--ignore"));
  }
  if (const auto& id = input_.location().reading.id) left_out_.push_back(name_of(*id, "--id"));
  for (const std::string& name : flags_.categorical)
    as_text_.push_back(name_of(name, "--categorical"));
  for (const std::string& name : flags_.text) {
    free_text_.push_back(name_of(name, "--text"));
    if (std::ranges::count(as_text_, free_text_.back()) > 0) {
      throw Error(fmt::format("Column {} cannot be both free text and categories.", Quoted(name)),
                  "Take it out of --text or of --categorical.", "text");
    }
  }
  as_text_.insert(as_text_.end(), free_text_.begin(), free_text_.end());
  if (flags_.weight) weight_ = name_of(*flags_.weight, "--weight");
  first_source_ = table.source;
}

void TrainingCells::AddNewColumns(const Table& table) {
  const size_t known = columns_.size();
  const bool is_first = seen_.size() == 0;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (!is_first && (seen_.Find(column.name) >= 0 || column.name.empty())) continue;
    const bool is_repeated = seen_.Find(column.name) >= 0;
    const bool is_other_case =
        !is_first && !MatchName(seen_.words(), column.name).empty() && !table.is_sparse;
    seen_.Intern(column.name);
    if (is_other_case || IsLeftOut(column)) continue;
    if (column.name.empty()) {
      input_.progress().Note(
          fmt::format("Column {} has no name, as an index has, and is left out.", i + 1));
      continue;
    }
    if (is_repeated) {
      throw Error(fmt::format("{}: two columns are named {}.", table.source, Quoted(column.name)),
                  "Rename one, or leave both out with --ignore.", "ignore");
    }
    if (table.source != first_source_ && !table.is_sparse) {
      throw Error(fmt::format("{} has a column {}, which {} lacks.", table.source,
                              Quoted(column.name), first_source_),
                  "Files that are read together need the same columns.");
    }
    columns_.emplace_back(
        column.name, TrainingColumn::Options{std::ranges::count(as_text_, column.name) > 0,
                                             input_.location().reading.skip_invalid, flags_.rules});
    refs_.emplace_back(column.name, i, false);
  }
  if (columns_.size() == known || rows_ == 0) return;
  // Earlier records lack the new columns.
  const std::vector<float> narrow = std::exchange(
      values_,
      std::vector<float>(rows_ * columns_.size(), std::numeric_limits<float>::quiet_NaN()));
  for (size_t row = 0; row < rows_; ++row)
    std::copy_n(narrow.data() + row * known, known, values_.data() + row * columns_.size());
}

void TrainingCells::MakeRoom(size_t rows) {
  const size_t needed = rows * columns_.size();
  if (needed > values_.capacity()) {
    // Growing by steps would copy all rows several times. Pages that stay unused cost nothing.
    const double share = input_.share();
    const double growth = share > 0 ? std::clamp(1.05 / share, 1.0, 1000.0) : 2;
    values_.reserve(std::max(static_cast<size_t>(static_cast<double>(needed) * growth),
                             values_.capacity() * 5 / 4));
    PreferHugePages(values_.data(), values_.capacity() * sizeof(float));
  }
  values_.resize(needed);
}

MatrixView<float> TrainingCells::ValuesOf(size_t column, size_t rows) {
  return {values_.data() + column, rows, 1, columns_.size()};
}

void TrainingCells::Add(std::span<Chunk> chunks, ThreadPool& pool) {
  if (first_source_.empty()) FindFlaggedColumns(chunks.front().table);
  for (Chunk& chunk : chunks) {
    SpreadLists([this](const Column& column) { return IsLeftOut(column); }, chunk.table);
    AddNewColumns(chunk.table);
  }
  const size_t width = columns_.size();
  std::vector<Column> blanks(chunks.size());
  std::vector<Column*> cells;  // [chunks][columns]
  std::vector<bool> is_numeric(width, true);
  for (size_t i = 0; i < chunks.size(); ++i) {
    for (size_t column = 0; column < width; ++column) {
      Column* found = refs_[column].FindIn(chunks[i]);
      refs_[column].In(chunks[i], blanks[i]);  // Throws if it is absent or cannot be read.
      cells.push_back(found == nullptr ? &blanks[i] : found);
      is_numeric[column] = columns_[column].StaysNumeric(*cells.back());
    }
  }
  size_t rows = rows_;
  for (size_t i = 0; i < chunks.size(); ++i) {
    rows += chunks[i].rows();
    for (size_t column = 0; column < width; ++column) {
      if (is_numeric[column]) marks_.Observe(chunks[i].table, *cells[i * width + column]);
    }
  }
  const DecimalMark mark = marks_.Decide(chunks.front().table);
  MakeRoom(rows);
  const size_t tasks = std::min(pool.threads(), width);
  pool.ParallelFor(tasks, [&](size_t task) {
    for (size_t i = 0, end = rows_; i < chunks.size(); ++i) {
      end += chunks[i].rows();
      for (size_t column = width * task / tasks; column < width * (task + 1) / tasks; ++column) {
        Column& read = *cells[i * width + column];
        if (is_numeric[column] && &read != &blanks[i]) read.ReadAmounts(mark);
        columns_[column].Read(chunks[i].table, read, ValuesOf(column, end));
      }
    }
  });
  rows_ = rows;
}

std::vector<size_t> TrainingCells::Finish(data::RawTable& table) {
  if (columns_.size() <= (weight_ ? 1 : 0))
    throw Error(input_.name() + ": there is no column to learn from beside the label.");
  std::vector<size_t> bad_rows;
  for (size_t i = 0; i < columns_.size(); ++i) {
    table.columns.push_back(columns_[i].Finish(ValuesOf(i, rows_), bad_rows, input_.progress()));
  }
  table.rows.owned = std::move(values_);
  table.decimal_mark = marks_.known();
  return bad_rows;
}

std::vector<size_t> TrainingCells::Interpret(data::RawTable& table) const {
  if (weight_) TakeOutWeights(*weight_, input_.name(), table);
  std::vector<size_t> bad_rows;
  const TimeReading times{flags_.date_order, input_.progress(),
                          input_.location().reading.skip_invalid ? &bad_rows : nullptr};
  for (size_t i = 0; i < table.columns.size(); ++i) {
    data::RawColumn& column = table.columns[i];
    if (!column.is_text) continue;
    const bool is_flagged = std::ranges::count(as_text_, column.name) > 0;
    if (table.rules.reads_times && !is_flagged) ReadColumnAsTimes(table, i, times);
    column.is_free_text =
        is_flagged ? std::ranges::count(free_text_, column.name) > 0
                   : column.is_text && table.rules.finds_free_text && LooksLikeFreeText(table, i);
    if (column.is_text && !column.is_free_text && table.rules.merges_spellings) {
      MergeSpellings(table, i, input_.progress());
    }
  }
  return bad_rows;
}

}  // namespace neural::io
