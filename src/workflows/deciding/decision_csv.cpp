#include "workflows/deciding/decision_csv.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "core/csv_cell.h"
#include "neural/core/error.h"
#include "workflows/deciding/shortest_number.h"

namespace neural::workflows {
namespace {

// Spells the cells of one column.
class CellWriter {
 public:
  explicit CellWriter(const DecisionColumn& column) : column_(column) {
    for (const std::string& word : column.words) {
      Word& cell = words_.emplace_back(Word{CsvCell(word)});
      cell.size = cell.padded.size();
      cell.padded.append(kWordStep, ' ');
      most_word_bytes_ = std::max(most_word_bytes_, cell.padded.size());
    }
  }

  // The room that these rows need, with a separator after each.
  size_t MostBytes(size_t begin, size_t end) const {
    size_t bytes = (end - begin) * (std::max(most_word_bytes_, kMostNumberBytes) + 1);
    for (size_t row = begin; row < end && column_.texts != nullptr; ++row) {
      bytes += MostCsvCellBytes((*column_.texts)[row].size());
    }
    return bytes;
  }

  char* Write(size_t row, char* out) const {
    switch (column_.kind) {
      case DecisionColumn::Kind::kCopied:
        return WriteCsvCell((*column_.texts)[row], out);
      case DecisionColumn::Kind::kFlag:
        *out = column_.codes[row] != 0 ? '1' : '0';
        return out + 1;
      case DecisionColumn::Kind::kNumber:
        return std::isnan(column_.numbers[row]) ? out
                                                : WriteShortestNumber(column_.numbers[row], out);
      case DecisionColumn::Kind::kClass:
      case DecisionColumn::Kind::kWord:
        break;
    }
    if (column_.codes[row] < 0) return out;
    const Word& word = words_[column_.codes[row]];
    for (size_t done = 0; done < word.size; done += kWordStep) {
      std::memcpy(out + done, word.padded.data() + done, kWordStep);
    }
    return out + word.size;
  }

 private:
  // Copies of one size need no branch on the word's length, which would be a coin toss.
  static constexpr size_t kWordStep = 32;

  struct Word {
    std::string padded;
    size_t size = 0;
  };

  const DecisionColumn& column_;
  std::vector<Word> words_;
  size_t most_word_bytes_ = 0;
};

void SpellRows(std::span<const CellWriter> writers, size_t begin, size_t end, std::string& text) {
  constexpr size_t kRowsInCache = 64;
  std::string rows;
  for (size_t first = begin; first < end; first += kRowsInCache) {
    const size_t last = std::min(end, first + kRowsInCache);
    size_t room = 0;
    for (const CellWriter& writer : writers) room += writer.MostBytes(first, last);
    rows.resize(std::max(rows.size(), room));
    char* out = rows.data();
    for (size_t row = first; row < last; ++row) {
      for (const CellWriter& writer : writers) {
        out = writer.Write(row, out);
        *out++ = ',';
      }
      out[-1] = '\n';
    }
    text.append(rows.data(), out - rows.data());
  }
}

}  // namespace

void DecisionCsv::Write(const DecisionTable& table, ThreadPool& pool) {
  const std::vector<DecisionColumn>& columns = table.columns;
  if (width_ == 0) {
    std::string header;
    for (const DecisionColumn& column : columns) header += CsvCell(column.name) + ',';
    header.back() = '\n';
    write_(header);
    width_ = columns.size();
  }
  if (width_ != columns.size()) {
    throw Error("Later rows have other columns to write than the first.",
                "Decide each file by itself.");
  }
  const std::vector<CellWriter> writers(columns.begin(), columns.end());
  // Several for each thread, since one may be busy reading.
  parts_.resize(4 * pool.threads());
  pool.ParallelFor(parts_.size(), [&](size_t part) {
    // On this thread's stack, since neighbouring strings would share a cache line.
    std::string text = std::move(parts_[part]);
    text.clear();
    SpellRows(writers, table.rows * part / parts_.size(), table.rows * (part + 1) / parts_.size(),
              text);
    parts_[part] = std::move(text);
  });
  for (const std::string& part : parts_) write_(part);
}

}  // namespace neural::workflows
