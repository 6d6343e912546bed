#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/error.h"
#include "neural/core/text_column.h"
#include "read/files/ids.h"
#include "read/table/table.h"

namespace neural::io {

// Two files are taken to hold the same rows in the same order only while no column says otherwise.

// Whether a column of this name tells rows apart, as "id" and "user_id" do.
bool NamesRowId(std::string_view name);

// The few columns of the table that are likeliest to name its rows: no value comes twice, and the
// name suggests no score, label or prediction.
std::vector<const Column*> KeyColumnsOf(const Table& table);

struct KeyPair {
  size_t ours = 0;
  size_t theirs = 0;
};

// Which of such columns of two files must agree row for row: those that hold the same values,
// whatever their names, and those that share a name. `may_differ` is for the outputs of two models,
// where a column of one name may well hold each model's own text or timing.
std::vector<KeyPair> PairKeyColumns(std::span<const TextColumn> ours,
                                    std::span<const TextColumn> theirs, bool may_differ);

// Throws an Error that names --id where the two differ, in the rows that both have.
using PlaceOfRow = std::function<std::string(size_t row)>;
void RequireSameKeys(const TextColumn& ours, const PlaceOfRow& our_place, const TextColumn& theirs,
                     const PlaceOfRow& their_place);

}  // namespace neural::io
