#include "io/predictions/frame_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text.h"
#include "io/predictions/prediction_stream.h"
#include "io/table/score_list.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

size_t RowsOf(const FrameColumn& column) {
  return column.numbers.columns > 0 ? column.numbers.rows : column.codes.size();
}

void CopyFrameNumbers(const ScoreMatrix& numbers, size_t begin, size_t end, Column& column) {
  std::vector<double> values((end - begin) * numbers.columns);
  numbers.CopyRows(begin, end, values);
  column.type = numbers.type;
  column.AddRows(values, numbers.columns);
}

void CopyFrameText(const FrameColumn& from, size_t begin, size_t end, Column& column) {
  ScoreListParser lists;
  for (const int32_t code : from.codes.subspan(begin, end - begin)) {
    if (std::cmp_greater_equal(code, from.dictionary.size())) {
      throw Error(fmt::format("column {} has the code {}, but only {} words.", Quoted(from.name),
                              code, from.dictionary.size()));
    }
    lists.AddCell(code < 0 ? std::string_view() : from.dictionary[code], column);
  }
}

}  // namespace

struct FrameReader::State {
  std::string name;
  ThreadPool& pool;
  PredictionStream stream;
  int64_t rows = 0;
  std::vector<Table> tables = std::vector<Table>(16);

  void Fill(std::span<const FrameColumn> columns, size_t begin, size_t end, Table& table) const {
    table.source = name;
    table.unit = "row";
    table.lines.resize(end - begin);
    std::iota(table.lines.begin(), table.lines.end(), rows + static_cast<int64_t>(begin) + 1);
    table.columns.resize(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      Column& column = table.columns[i];
      column.Clear();
      column.name = columns[i].name;
      column.type = ScoreType::kFloat64;
      if (stream.choice()(column.name, i) == ColumnUse::kNone) continue;
      if (columns[i].numbers.columns > 0) {
        CopyFrameNumbers(columns[i].numbers, begin, end, column);
      } else {
        CopyFrameText(columns[i], begin, end, column);
      }
    }
  }
};

FrameReader::FrameReader(std::string_view name, const InputOptions& options, ThreadPool& pool,
                         const Progress& progress,
                         std::function<void(const PredictionBatch&)> consume)
    : state_(new State{Printable(name), pool, {options, pool, progress, std::move(consume)}}) {}

FrameReader::~FrameReader() = default;

void FrameReader::Add(std::span<const FrameColumn> columns) {
  if (columns.empty()) return;
  State& state = *state_;
  const size_t rows = RowsOf(columns.front());
  size_t width = 0;
  for (const FrameColumn& column : columns) {
    width += std::max<size_t>(1, column.numbers.columns);
    if (RowsOf(column) == rows) continue;
    throw Error(fmt::format("{}: column {} has {} rows, but column {} has {}.", state.name,
                            Quoted(columns.front().name), rows, Quoted(column.name),
                            RowsOf(column)));
  }
  const size_t step = std::max<size_t>(16, 32'768 / width);
  for (size_t begin = 0; begin < rows; begin += step * state.tables.size()) {
    const size_t count = std::min(state.tables.size(), (rows - begin + step - 1) / step);
    state.pool.ParallelFor(count, [&](size_t i) {
      const size_t first = begin + i * step;
      state.Fill(columns, first, std::min(first + step, rows), state.tables[i]);
    });
    state.stream.Add(std::span(state.tables).first(count));
  }
  state.rows += static_cast<int64_t>(rows);
}

void FrameReader::Finish() { state_->stream.Finish(state_->name); }

}  // namespace neural::io
