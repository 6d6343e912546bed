// What ChunkRows does with a label that it has not met before.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/text.h"
#include "neural/core/error.h"
#include "neural/core/labels.h"
#include "predictions/bind/chunk_rows.h"
#include "read/bytes/input_limits.h"

namespace neural::io {

// Throws Error where 250.0 and 250.00 were merged as numbers, and a later label such as V10 shows
// them to be codes. With --bounded the earlier rows are gone, and cannot be read again.
void BatchBuilder::ChunkRows::CheckSpelling(const ClassCells& cells, size_t row) {
  if (cells.among_words || roles_.labels.others != OtherLabels::kAdded ||
      options_.truth != Truth::kRequired)
    return;
  std::string& merged = builder_.merged_spelling_;
  const std::string spelled = LabelAt(cells.column, row, true);
  if (merged.empty() && spelled != cells.Label(row)) merged = spelled;
  if (merged.empty() ||
      (!IsWord(spelled) && std::ranges::none_of(builder_.classes_.classes(), IsWord)))
    return;
  if (roles_.layout == Layout::kScorePerClass || (prediction_ && !IsWord(spelled))) return;
  throw Error(fmt::format("{}: the first labels were all numbers, so {} was taken for {}; among "
                          "words it may be a code of its own.",
                          cells.table.Place(cells.column, row), Quoted(merged),
                          Quoted(CanonicalLabel(merged))),
              "List the classes with --classes, or leave out --bounded.", "classes");
}

int32_t BatchBuilder::ChunkRows::NewClass(std::string_view label, const ClassCells& cells,
                                          size_t row) {
  if (&cells == &truth_ && label == kOtherLabel) {
    return builder_.classes_.ClassOfOther(roles_.layout, options_.positive);
  }
  const bool is_flagged = (&cells == &truth_ ? options_.label : options_.prediction).has_value();
  const double number = cells.column.numbers()[row];
  if (!is_flagged && !roles_.labels.words_are_classes && number > std::floor(number)) {
    throw Error(fmt::format("{}: {} is a fraction, in a column that was read as classes.",
                            cells.table.Place(cells.column, row), number),
                "Say what the column holds with --scores, --label or --prediction.", "scores");
  }
  const int32_t index = builder_.classes_.FindOrAdd(label);
  if (index < 0) FailUnknownClass(label, cells, row);
  if (builder_.classes_.classes().size() > kMostClasses)
    FailTooManyClasses(cells.table.Place(cells.column, row));
  return index;
}

bool BatchBuilder::ChunkRows::MostAreKnown(const ClassCells& cells) const {
  LabelCache cache(cells.column);
  size_t known = 0;
  for (size_t row = 0; row < chunk_.rows(); ++row) {
    const auto find = [&] { return builder_.classes_.Find(cells.Label(row)); };
    known += cache.At(row, find) == ClassMatcher::kUnknown ? 0 : 1;
  }
  return 2 * known >= chunk_.rows();
}

void BatchBuilder::ChunkRows::FailUnknownClass(std::string_view label, const ClassCells& cells,
                                               size_t row) const {
  const std::string start =
      fmt::format("{}: {}", cells.table.Place(cells.column, row), Quoted(label));
  const std::string classes = ListOfNames(builder_.classes_.classes());
  const std::string or_else =
      &cells == &truth_ ? " A label that marks rows to leave out goes in --ignore-label."
                        : " To measure the scores alone, give --scores without --prediction.";
  if (roles_.layout == Layout::kCorrectness) {
    throw Error(start + " says neither right nor wrong.",
                "Write 1, true or yes, and 0, false or no.");
  }
  if (roles_.layout == Layout::kOneScore) {
    throw Error(fmt::format("{} is a third class, where one score serves {}.", start, classes),
                (options_.bounded
                     ? "List all classes with --classes, and name the score's with --positive."
                     : "Mend the row, or measure one class against the rest with --positive.") +
                    or_else,
                "classes");
  }
  throw Error(fmt::format("{} is none of the classes {}.", start, classes),
              (MostAreKnown(cells)
                   ? "List the classes in the order of the scores with --classes, or count such "
                     "rows as wrong answers with --open-set."
                   : "List the classes in the order of the scores with --classes, or give a class "
                     "its other spelling with --rename OLD=NEW.") +
                  or_else,
              "classes");
}

}  // namespace neural::io
