#pragma once

#include <span>

#include "predictions/guess/clues.h"

// What the columns of a multilabel table hold, each kind by itself.

namespace neural::io {

// Calls visit(column, row) for each of its cells in the chunks, while that returns true.
template <typename Visit>
bool ForEachCell(std::span<const Chunk> chunks, const ColumnFacts& facts, const Visit& visit) {
  for (const Chunk& chunk : chunks) {
    const Column* column = facts.ref.FindIn(chunk);
    for (size_t row = 0; column != nullptr && row < column->rows(); ++row) {
      if (!visit(*column, row)) return false;
    }
  }
  return true;
}

// A tag may be called "weight_loss" or "P1". In the names of columns that go with the scores' tags,
// only the words around the tag then say what the column holds.
void HintByWordsAroundTags(Sample& sample);

// Whether it holds 0 and 1, or true and false.
bool IsIndicator(std::span<const Chunk> chunks, const ColumnFacts& facts);

// Whether its name has a word such as "tags" or "labels".
bool IsNamedAsTagList(const ColumnFacts& column);

// Those of --scores; else one column of lists, or the columns that could each be a tag's score.
Columns FindTagScores(const Clues& clues);

// The free columns of 0 and 1, or true and false, that are no scores or predictions.
Columns FindIndicators(const Clues& clues, std::span<const Chunk> chunks, const Columns& scores);

// The free columns that could list tags. Those whose names say so, if `named`; else the others.
Columns FindTagLists(const Clues& clues, const Columns& others, bool named);

// Whether each cell is missing or a list of `count` flags, rather than of the numbers of tags.
bool HoldsFlags(std::span<const Chunk> chunks, const ColumnFacts& column, size_t count);

// Whether most cells that are not empty list only these tags.
bool MostCellsListTags(const Clues& clues, const ColumnFacts& column, const ClassTable& tags);

// Every tag that the column lists, less those of --ignore-label. `known` is as in TagsInCell.
ClassTable TagsNamedIn(const Clues& clues, const ColumnFacts& column, const ClassTable& known = {});

// Where no scores name the tags: those that settle how the cells of these columns are parted. They
// are the names with a comma that other cells show whole, or all words if spaces part the tags.
ClassTable TagsThatSettleSeparators(const Clues& clues, const Columns& lists);

// The same by any reading: a space may part tags too.
ClassTable TagsListedIn(const Clues& clues, const ColumnFacts& column);

}  // namespace neural::io
