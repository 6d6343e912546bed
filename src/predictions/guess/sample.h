#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "core/score_checks.h"
#include "neural/io/prediction_reader.h"
#include "predictions/labels/class_table.h"
#include "predictions/labels/renames.h"
#include "read/files/chunk.h"
#include "read/table/column_names.h"

namespace neural::io {

// What a column holds in a sample.
struct ColumnFacts {
  ColumnRef ref;
  NameHints hints;
  bool repeated = false;                 // Another column of its file has the same name.
  ScoreType type = ScoreType::kFloat16;  // The widest.

  // Counts of cells. Missing ones are in none.
  size_t numbers = 0;
  size_t texts = 0;
  size_t lists = 0;
  size_t longest_list = 0;
  bool keyed = false;

  // Of numbers, and the items of lists.
  bool has_fractions = false;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
  double sum = 0;

  const std::string& name() const { return ref.name(); }
  bool is_blank() const { return numbers + texts + lists == 0; }
  bool is_list() const { return lists > 0 && lists >= texts && lists >= numbers; }
  // A stray word does not make text of a column: it gets an error with its line.
  bool is_numeric() const { return !is_list() && numbers >= texts && !holds_codes(); }
  // As 3.1, 3.10 and 4a are, under a name that asks for classes.
  bool holds_codes() const {
    return texts > 0 && has_fractions && !in_unit_range() && !hints.score &&
           (hints.truth || hints.maybe_truth || hints.prediction);
  }
  bool holds_fractions() const { return is_numeric() && has_fractions; }
  bool holds_classes() const { return !is_list() && !holds_fractions(); }
  bool in_unit_range() const {
    return lowest >= -kProbabilitySlack && highest <= 1 + kProbabilitySlack;
  }
};

using Columns = std::vector<const ColumnFacts*>;

std::vector<std::string> NamesOf(const Columns& columns);
std::vector<ColumnRef> RefsOf(const Columns& columns);

// A column as classes.
struct LabelColumn {
  ClassTable classes;         // In order of first sight.
  std::vector<int32_t> rows;  // -1 where missing.
  bool has_words = false;     // Some class is neither a number nor a boolean.
  // Some number is spelled otherwise than its class is named, as 1.0 is among numbers.
  bool has_merged_spellings = false;

  bool operator==(const LabelColumn& other) const {
    return rows == other.rows && classes.names() == other.classes.names();
  }
};

// The rows from which the layout is to be told: the first few thousand, or all.
class Sample {
 public:
  // There must be a row. The chunks must outlive the sample.
  explicit Sample(std::span<const Chunk> chunks, const InputOptions& options = {});

  size_t rows() const { return rows_; }
  std::span<const Chunk> chunks() const { return chunks_; }
  const Chunk& first() const { return chunks_.front(); }
  const std::vector<ColumnFacts>& columns() const { return columns_; }

  // For a name whose words mean something else in this table, as "weight" does in a tag.
  void SetHints(const ColumnFacts& column, NameHints hints) {
    columns_[&column - columns_.data()].hints = hints;
  }

  // As in "val.csv, line 12", in the file of that column.
  std::string Place(const ColumnFacts& column, size_t row) const;

  std::vector<double> Numbers(const ColumnFacts& column) const;
  // The rows that are `left_out` count as missing.
  LabelColumn Labels(const ColumnFacts& column, const std::vector<bool>& left_out = {}) const;
  // The first number with a fraction, and its place.
  std::string DescribeFraction(const ColumnFacts& column) const;
  std::vector<std::string> Keys(const ColumnFacts& list) const;  // In order of first sight.
  size_t UsualListLength(const ColumnFacts& list) const;

  // Both stop early, so they are safe to ask of any column.
  bool HasFewLabels(const ColumnFacts& column, size_t most) const;
  bool HasDistinctWords(const ColumnFacts& column) const;

  // These take several columns of numbers, or one of lists.
  bool SumsToOne(const Columns& scores) const;
  // For each row the position of its highest score, or -1.
  std::vector<int32_t> Winners(const Columns& scores) const;

 private:
  // The number of distinct labels in the first `rows` rows, counted no further than `most` + 1.
  size_t CountLabels(const ColumnFacts& column, size_t rows, size_t most) const;
  void Count(const Table& table, bool is_label_file, Dictionary& seen);
  template <typename Visit>
  void ForEachRow(const Columns& scores, size_t stride, const Visit& visit) const;

  std::span<const Chunk> chunks_;
  Renames renames_;
  bool logprobs_;
  size_t rows_ = 0;
  std::vector<ColumnFacts> columns_;
};

}  // namespace neural::io
