#include "model/input/predicting/model_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "model/columns/array_form.h"
#include "predictions/labels/label_cache.h"
#include "read/files/nested_columns.h"
#include "read/table/unreadable.h"

namespace neural::io {

using data::CellForm;
using data::kMissingValue;
using data::kRefusedValue;

ModelValues::ModelValues(const DataInput& input, const ModelInput& model)
    : input_(input),
      model_(model),
      marks_(input.location().reading.decimal, model.decimal_mark),
      was_present_(model.encoder.columns().size()) {
  for (const data::InputColumn& column : model.encoder.columns()) {
    column_of_.insert(column_of_.end(), column.kind->width(), readers_.size());
    readers_.push_back(column.kind);
  }
}

std::map<size_t, Error> ModelValues::Read(std::span<Chunk> chunks,
                                          std::span<const std::string> taken, data::OwnedRows& rows,
                                          ThreadPool& pool) {
  std::vector<Piece> pieces = Match(chunks, taken);
  const DecimalMark mark = LearnSpellings(pieces);
  // Records may each lack some keys, but a file that has one in none of its first few megabytes
  // has most likely named it otherwise.
  if (!latest_names_.empty()) RequireAllColumns();

  const size_t width = rows.width = model_.encoder.inputs();
  rows.values.resize((pieces.back().first_row + pieces.back().table.rows()) * width);
  for (Piece& piece : pieces) {
    piece.values = {rows.values.data() + piece.first_row * width, piece.table.rows(), width};
  }
  ReadStrings(pieces, rows);
  pool.ParallelFor(pieces.size(), [&](size_t i) {
    IsArray(pieces[i].table) ? ReadArray(pieces[i]) : ReadCells(pieces[i], mark);
    CountOddities(rows.texts, pieces[i]);
  });

  std::map<size_t, Error> faults;
  for (const Piece& piece : pieces) {
    for (const auto& [row, fault] : piece.faults) faults.emplace(piece.first_row + row, fault);
    for (const auto& [column, counts] : piece.oddities) {
      for (const auto& [what, count] : counts) oddities_[column][what] += count;
    }
  }
  return faults;
}

std::vector<ModelValues::Piece> ModelValues::Match(std::span<Chunk> chunks,
                                                   std::span<const std::string> taken) {
  std::vector<Piece> pieces;
  size_t rows = 0;
  for (Chunk& chunk : chunks) {
    Table& table = chunk.table;
    Positions positions;
    if (IsArray(table)) {
      CheckArrayRows(table, model_.encoder);
    } else {
      SpreadLists(
          [taken](const Column& cells) { return std::ranges::count(taken, cells.name) > 0; },
          table);
      positions = !pieces.empty() && !table.is_sparse ? pieces.front().positions
                                                      : MatchColumns(table, model_, taken);
      if (table.is_sparse) latest_names_ = table.Names();
    }
    pieces.push_back({table, std::move(positions), std::exchange(rows, rows + table.rows())});
  }
  if (model_.encoder.has_names() && !GoesByName(chunks.front().table, model_) &&
      !std::exchange(has_noted_order_, true)) {
    input_.progress().Note(chunks.front().table.source +
                           " names no columns: they are taken in the order of training.");
  }
  return pieces;
}

// What the cells show of how their file writes numbers and dates.
DecimalMark ModelValues::LearnSpellings(std::span<const Piece> pieces) {
  const std::vector<data::InputColumn>& columns = model_.encoder.columns();
  if (source_ != pieces.front().table.source) {
    source_ = pieces.front().table.source;
    for (size_t i = 0; i < columns.size(); ++i) readers_[i] = columns[i].kind;
  }
  for (const Piece& piece : pieces) {
    for (size_t input = 0; input < piece.positions.size(); ++input) {
      if (!piece.positions[input]) continue;
      const Column& cells = piece.table.columns[*piece.positions[input]];
      RequireReadable(piece.table, cells);
      data::ColumnKindPtr& reader = readers_[column_of_[input]];
      was_present_[column_of_[input]] = true;
      if (reader->form() == CellForm::kNumbers) marks_.Observe(piece.table, cells);
      if (data::ColumnKindPtr better = reader->ReaderOf(cells.words())) reader = std::move(better);
    }
  }
  return marks_.Decide(pieces.front().table);
}

void ModelValues::RequireAllColumns() const {
  std::vector<std::string> missing;
  for (size_t i = 0; i < was_present_.size(); ++i) {
    const data::InputColumn& column = model_.encoder.columns()[i];
    if (!was_present_[i] && !column.kind->may_be_absent()) missing.push_back(column.name);
  }
  if (!missing.empty()) FailMissingColumns(input_.name(), missing, latest_names_);
}

void ModelValues::ReadStrings(std::span<const Piece> pieces, data::OwnedRows& rows) const {
  for (size_t input = 0; input < rows.width; ++input) {
    if (ReaderOf(input).form() != CellForm::kStrings) continue;
    rows.texts.resize(rows.width);
    TextColumn& texts = rows.texts[input];
    texts.Clear();
    for (const Piece& piece : pieces) {
      for (size_t row = 0; row < piece.table.rows() && piece.positions[input]; ++row) {
        piece.table.columns[*piece.positions[input]].AddTextTo(row, texts);
        const size_t index = texts.rows() - 1;
        piece.values(row, input) =
            IsMissing(texts[index]) ? kMissingValue : static_cast<float>(index);
      }
    }
  }
}

void ModelValues::ReadArray(Piece& piece) const {
  const data::Encoder& encoder = model_.encoder;
  const Table& table = piece.table;
  if (table.rows() == 0) return;
  const MatrixView<const double> numbers(ArrayRow(table.columns.front(), 0).data(), table.rows(),
                                         encoder.inputs());
  if (encoder.image_shape() || encoder.array_form()) {
    std::copy_n(numbers.data(), numbers.rows() * numbers.columns(), piece.values.data());
    data::CheckPictureValues(encoder, piece.values, table.source);
  }
  for (size_t i = 0; i < readers_.size(); ++i) {
    const size_t first = encoder.FirstValueOf(i);
    const size_t end = first + readers_[i]->width();
    readers_[i]->ReadNumbers(numbers.Columns(first, end), piece.values.Columns(first, end));
  }
  for (size_t row = 0; row < table.rows(); ++row) {
    const std::span<const float> values = piece.values.Row(row);
    const size_t input = std::ranges::find(values, kRefusedValue) - values.begin();
    if (input == values.size() || !WantsFault(row, piece)) continue;
    AddFault(row, fmt::format("{}, column {}", table.Place(row), input + 1),
             ReaderOf(input).WhyRefused(numbers(row, input)), piece);
  }
}

void ModelValues::ReadCells(Piece& piece, DecimalMark mark) const {
  for (size_t input = 0; input < piece.positions.size(); ++input) {
    if (!piece.positions[input]) {
      for (size_t row = 0; row < piece.table.rows(); ++row)
        piece.values(row, input) = kMissingValue;
      continue;
    }
    Column& cells = piece.table.columns[*piece.positions[input]];
    if (ReaderOf(input).form() == CellForm::kWords) ReadWords(cells, input, piece);
    if (ReaderOf(input).form() != CellForm::kNumbers) continue;
    cells.ReadAmounts(mark);
    ReadNumbers(cells, input, piece);
  }
}

void ModelValues::ReadNumbers(const Column& cells, size_t input, Piece& piece) const {
  const data::ColumnKind& reader = ReaderOf(input);
  const std::span<const double> numbers = cells.numbers();
  const MatrixView<float> values = piece.values.Columns(input, input + 1);
  reader.ReadNumbers({numbers.data(), values.rows(), 1}, values);
  for (size_t row = 0; row < values.rows(); ++row) {
    if (std::isfinite(values(row, 0))) [[likely]]
      continue;
    try {
      if (std::isnan(numbers[row]) && !cells.IsBlank(row))
        values(row, 0) = reader.ReadWord(cells.Text(row));
    } catch (const Error& fault) {
      AddFault(row, PlaceOfValue(piece.table, cells, row), fault, piece);
    }
    if (values(row, 0) == kRefusedValue && WantsFault(row, piece)) {
      AddFault(row, PlaceOfValue(piece.table, cells, row), reader.WhyRefused(numbers[row]), piece);
    }
  }
}

void ModelValues::ReadWords(const Column& cells, size_t input, Piece& piece) const {
  const data::ColumnKind& reader = ReaderOf(input);
  LabelCache cache(cells);
  for (size_t row = 0; row < cells.rows(); ++row) {
    try {
      // Adding 0 turns -0, whose bits the cache keeps for itself, into 0.
      piece.values(row, input) = std::bit_cast<float>(cache.At(
          row, [&] { return std::bit_cast<int32_t>(reader.ReadWord(cells.Text(row)) + 0.0F); }));
    } catch (const Error& fault) {
      AddFault(row, PlaceOfValue(piece.table, cells, row), fault, piece);
    }
  }
}

bool ModelValues::WantsFault(size_t row, const Piece& piece) const {
  return input_.location().reading.skip_invalid || piece.faults.empty() ||
         row < piece.faults.begin()->first;
}

void ModelValues::AddFault(size_t row, const std::string& place, const Error& fault,
                           Piece& piece) const {
  if (WantsFault(row, piece)) piece.faults.emplace(row, FaultAt(place, fault));
}

void ModelValues::CountOddities(std::span<const TextColumn> texts, Piece& piece) const {
  const data::Rows rows(piece.values, texts);
  const auto count = [&](size_t first, size_t end) {
    for (size_t i = 0; i < readers_.size() && first < end; ++i) {
      data::Oddities counts;
      readers_[i]->CountOddities(model_.encoder.CellsOf(rows.Slice(first, end), i), counts);
      for (const auto& [what, cells] : counts) piece.oddities[i][what] += cells;
    }
  };
  size_t first = 0;
  for (const auto& [row, fault] : piece.faults) count(std::exchange(first, row + 1), row);
  count(first, rows.size());
}

void ModelValues::Finish() const {
  constexpr size_t kMostColumnsNamed = 20;
  size_t named = 0;
  for (const auto& [column, counts] : oddities_) {
    if (++named > kMostColumnsNamed) break;
    const std::string& name = model_.encoder.columns()[column].name;
    const std::string place = model_.encoder.image_shape()
                                  ? input_.name()
                                  : input_.name() + ", column " +
                                        (name.empty() ? std::to_string(column + 1) : Quoted(name));
    for (const auto& [what, count] : counts) {
      input_.progress().Note(fmt::format("{}: {} of its {} {} {}.", place, WithCommas(count),
                                         model_.encoder.image_shape() ? "pictures" : "values",
                                         count == 1 ? "was" : "were", what));
    }
  }
  if (oddities_.size() > kMostColumnsNamed) {
    input_.progress().Note(fmt::format("Likewise in {} more columns.",
                                       WithCommas(oddities_.size() - kMostColumnsNamed)));
  }
}

}  // namespace neural::io
