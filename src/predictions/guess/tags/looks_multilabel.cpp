#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "predictions/guess/truth.h"
#include "predictions/bind/chunk_tags.h"
#include "predictions/guess/tags/tag_columns.h"
#include "predictions/guess/tags/tag_roles.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

// A quick look, which spares nearly all files with one label a row the full search.
bool MayHaveTags(const Clues& clues, std::span<const Chunk> chunks) {
  const auto may_list_several = [&](const ColumnFacts* column) {
    if (LabelsNameColumns(clues, *column)) return false;
    const Column* cells = column->ref.FindIn(chunks.front());
    return column->lists > 0 ||
           (cells != nullptr && std::ranges::any_of(cells->words(), [](const std::string& word) {
              return word.find_first_of("|;,[( ") != std::string::npos;
            }));
  };
  if (clues.label != nullptr) return may_list_several(clues.label);
  const Columns indicators = FindIndicators(clues, chunks, {});
  const Columns named = FindTagLists(clues, indicators, true);
  return named.empty() ? indicators.size() > 1 || clues.options.labels_file
                       : std::ranges::any_of(named, may_list_several);
}

}  // namespace

void RefuseRowsWithTags(const Clues& clues, std::span<const Chunk> chunks) {
  if (clues.options.truth != Truth::kRequired || !MayHaveTags(clues, chunks)) return;
  const Chunk& chunk = chunks.front();
  std::optional<Roles> roles;
  std::vector<uint8_t> truth;
  try {
    roles = FindTagRoles(clues, chunks);
    roles->tags->skips_other_tags = true;
    truth.resize(chunk.rows() * roles->score_count);
    const ClassTable tags(roles->labels.classes);
    ChunkTags(chunk, *roles->tags, tags, clues.options.ignore_labels).Gather(truth);
  } catch (const Error&) {
    return;  // It cannot be read so either.
  }
  // Scores that add up to 1 are of one answer, whatever is amiss with the labels.
  Columns scores;
  for (const ColumnFacts& column : clues.sample.columns()) {
    if (!column.ref.in_label_file() &&
        std::ranges::count(roles->scores, column.name(), &ColumnRef::name) > 0)
      scores.push_back(&column);
  }
  if (clues.are_probabilities() && clues.sample.SumsToOne(scores)) return;
  for (size_t row = 0; row < chunk.rows(); ++row) {
    const auto tags = std::ranges::count(
        std::span(truth).subspan(row * roles->score_count, roles->score_count), 1);
    if (tags < 2) continue;
    throw Error(fmt::format("{}: this row has {} labels, so the file looks multilabel.",
                            roles->tags->columns.front().TableIn(chunk).Place(row), tags),
                "Measure each tag with --multilabel, or one alone with --label and --scores.");
  }
}

}  // namespace neural::io
