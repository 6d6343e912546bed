#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "neural/core/error.h"
#include "predictions/bind/chunk_tags.h"
#include "predictions/guess/tags/tag_columns.h"
#include "predictions/guess/tags/tag_roles.h"
#include "predictions/guess/truth.h"
#include "predictions/labels/tag_list.h"
#include "read/bytes/input_limits.h"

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

[[noreturn]] void FailRowWithTags(const std::string& place, size_t tags) {
  throw Error(fmt::format("{}: this row has {} labels, so the file looks multilabel.", place, tags),
              "Measure each tag with --multilabel, or one alone with --label and --scores. Where "
              "each set of tags is one class, list the classes with --classes.",
              "multilabel");
}

// Where no scores tell the tags: a label that is a list in brackets, or whose parts are labels too,
// as those of "news;sport" are where other rows have "news" and "sport".
void RefuseSetsOfTags(const Clues& clues) {
  const Columns lists =
      clues.label != nullptr ? Columns{clues.label} : FindTagLists(clues, {}, true);
  if (lists.size() != 1 || !clues.given_classes.empty() || lists.front()->lists > 0 ||
      !clues.sample.HasFewLabels(*lists.front(), kMostClasses) ||
      LabelsNameColumns(clues, *lists.front()))
    return;
  const LabelColumn labels = clues.sample.Labels(*lists.front());
  const std::vector<std::string>& names = labels.classes.names();
  const auto is_label = [&](const std::string& part) { return labels.classes.Find(part) >= 0; };
  for (size_t i = 0; i < names.size(); ++i) {
    const std::vector<std::string> parts = TagsInText(names[i], {});
    const bool is_list = names[i].starts_with("['") || names[i].starts_with("[\"");
    if (parts.size() < 2 || !(is_list || std::ranges::all_of(parts, is_label))) continue;
    const size_t row =
        std::ranges::find(labels.rows, static_cast<int32_t>(i)) - labels.rows.begin();
    FailRowWithTags(clues.sample.Place(*lists.front(), row), parts.size());
  }
}

}  // namespace

void RefuseRowsWithTags(const Clues& clues) {
  const std::span<const Chunk> chunks = clues.sample.chunks();
  if (clues.options.truth != Truth::kRequired || !MayHaveTags(clues, chunks)) return;
  const Chunk& chunk = chunks.front();
  std::optional<Roles> roles;
  std::vector<uint8_t> truth;
  try {
    roles = FindTagRoles(clues).value;
    // Any two columns of classes can be read as lists of tags.
    if (roles->scores.empty() && roles->predicted_tags->form == TagCells::Form::kNames)
      roles.reset();
    if (roles) {
      roles->tags->skips_other_tags = true;
      const ClassTable tags(roles->labels.classes);
      truth.resize(chunk.rows() * tags.size());
      ChunkTags(chunk, *roles->tags, TagSide::kTruth, tags, clues.options).Gather(truth);
    }
  } catch (const Error&) {
    roles.reset();  // It cannot be read so either.
  }
  if (!roles) return RefuseSetsOfTags(clues);
  // Scores that add up to 1 are of one answer, whatever is amiss with the labels.
  Columns scores;
  for (const ColumnFacts& column : clues.sample.columns()) {
    if (!column.ref.in_label_file() &&
        std::ranges::count(roles->scores, column.name(), &ColumnRef::name) > 0)
      scores.push_back(&column);
  }
  if (!scores.empty() && clues.are_probabilities() && clues.sample.SumsToOne(scores)) return;
  const size_t width = roles->labels.classes.size();
  for (size_t row = 0; row < chunk.rows(); ++row) {
    const auto tags = std::ranges::count(std::span(truth).subspan(row * width, width), 1);
    if (tags > 1) FailRowWithTags(roles->tags->columns.front().TableIn(chunk).Place(row), tags);
  }
}

}  // namespace neural::io
