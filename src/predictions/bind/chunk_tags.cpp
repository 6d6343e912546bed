#include "predictions/bind/chunk_tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "predictions/labels/label_cache.h"
#include "predictions/labels/renames.h"
#include "predictions/labels/tag_list.h"

namespace neural::io {

ChunkTags::ChunkTags(const Chunk& chunk, const TagCells& cells, TagSide side,
                     const ClassTable& tags, const InputOptions& options)
    : table_(cells.columns.front().TableIn(chunk)),
      cells_(cells),
      side_(side),
      tags_(tags),
      options_(options) {
  for (const ColumnRef& ref : cells.columns) {
    const Column& found = ref.In(chunk, blank_);
    columns_.push_back(&found == &blank_ ? nullptr : &found);
  }
}

void ChunkTags::Gather(std::span<uint8_t> out) {
  if (cells_.form == TagCells::Form::kNames) {
    GatherNames(out);
    GatherOddValuesOfKeys(out);
  } else if (cells_.form == TagCells::Form::kFlags) {
    GatherFlags(out);
  } else {
    for (size_t tag = 0; tag < columns_.size(); ++tag) GatherColumn(tag, out);
  }
  if (has_unknown_) LeaveOutUnknownRows(out);
}

void ChunkTags::LeaveOutUnknownRows(std::span<const uint8_t> out) {
  const size_t width = tags_.size();
  for (size_t row = 0; row < table_.rows(); ++row) {
    if (std::cmp_equal(std::ranges::count(out.subspan(row * width, width), kUnknownTag), width))
      SetState(row, options_.ignore_labels.empty() ? 0 : kIgnored);
  }
}

RowFault ChunkTags::MissingFault(size_t row) const {
  const std::string place = table_.Place(column(states_[row]), row);
  if (side_ == TagSide::kPrediction)
    return {place + ": the prediction is missing.", kMendOrSkip, true};
  return {place + ": the label is missing.",
          "Fill it in, or leave out such cells with --skip-invalid.", true};
}

bool ChunkTags::IsIgnoredTag(std::string_view label) const {
  return side_ == TagSide::kTruth && IsIgnoredLabel(label, options_.ignore_labels);
}

void ChunkTags::SetState(size_t row, int32_t state) {
  states_.resize(table_.rows(), kSound);
  if (states_[row] != kIgnored) states_[row] = state;
}

uint8_t ChunkTags::ReadOddFlag(std::string_view spelled, size_t index, size_t row) {
  const std::string_view text = Renamed(spelled, options_.renames);
  if (IsIgnoredTag(text) ||
      (side_ == TagSide::kTruth && options_.skip_invalid && neural::IsMissing(text))) {
    has_unknown_ = true;
    return kUnknownTag;
  }
  if (const std::optional<bool> flag = ParseBoolean(text)) return static_cast<uint8_t>(*flag);
  if (neural::IsMissing(text)) {
    SetState(row, static_cast<int32_t>(index));
  } else {
    throw Error(
        fmt::format("{}: {} is neither 0 nor 1.", table_.Place(column(index), row), Quoted(text)),
        "Give 1 where the row has the tag, and else 0. --ignore-label leaves out cells with "
        "another value.",
        "ignore-label");
  }
  return 0;
}

void ChunkTags::GatherColumn(size_t tag, std::span<uint8_t> out) {
  const Column& cells = column(tag);
  const std::span<const double> numbers = cells.numbers();
  const size_t width = columns_.size();
  uint8_t* const flags = &out[tag];
  int all_plain = 1;
  for (size_t row = 0; row < numbers.size(); ++row) {
    flags[row * width] = static_cast<uint8_t>(numbers[row] == 1);
    all_plain &= static_cast<int>(numbers[row] == 1) | static_cast<int>(numbers[row] == 0);
  }
  if (all_plain != 0) return;
  std::vector<std::optional<bool>> of_word;
  for (const std::string& word : cells.words()) of_word.push_back(ParseBoolean(word));
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (numbers[row] == 0 || numbers[row] == 1) continue;
    const std::optional<bool> flag = cells.Code(row) >= 0 ? of_word[cells.Code(row)] : std::nullopt;
    flags[row * width] =
        flag ? static_cast<uint8_t>(*flag) : ReadOddFlag(cells.Text(row), tag, row);
  }
}

void ChunkTags::GatherFlags(std::span<uint8_t> out) {
  const Column& cells = column(0);
  const size_t width = tags_.size();
  for (size_t row = 0; row < cells.rows(); ++row) {
    const std::span<const double> items = cells.Items(row);
    if (items.empty() && neural::IsMissing(cells.Text(row))) {
      SetState(row, 0);
      continue;
    }
    if (items.size() != width) {
      throw Error(fmt::format("{}: the label is no list of {} zeros and ones, as in earlier rows.",
                              table_.Place(cells, row), width),
                  "Give a 0 or 1 for each tag in every row, or the names of each row's tags.");
    }
    for (size_t tag = 0; tag < width; ++tag) {
      const double item = items[tag];
      out[row * width + tag] =
          item == 0 || item == 1
              ? static_cast<uint8_t>(item)
              : ReadOddFlag(std::isnan(item) ? "" : CanonicalLabel(item), 0, row);
    }
  }
}

int32_t ChunkTags::IndexOfTag(std::string_view tag) const {
  const std::string label = CanonicalLabel(tag);
  int32_t index = tags_.Find(tag);
  if (index < 0) index = tags_.FindLoosely(label);
  if (index < 0 && AreAllWords(tags_.names())) index = LabelAsIndex(label, tags_.size());
  return index;
}

std::vector<int32_t> ChunkTags::IndicesInCell(size_t row) const {
  if (const std::string text = column(0).Text(row); !text.empty() && tags_.Find(text) < 0) {
    if (IsIgnoredTag(text)) return {kIgnored};
    if (SaysTagsAreUnknown(text)) return {kUnknownCell};
  }
  std::vector<int32_t> indices;
  for (const std::string& spelled : TagsInCell(column(0), row, tags_)) {
    const std::string_view tag = Renamed(spelled, options_.renames);
    if (IsIgnoredTag(CanonicalLabel(tag))) return {kIgnored};
    if (const int32_t index = IndexOfTag(tag); index >= 0) {
      indices.push_back(index);
    } else if (!cells_.skips_other_tags) {
      throw Error(
          fmt::format("{}: the tag {} has no score or is not listed. The tags are {}.",
                      table_.Place(column(0), row), Quoted(tag), ListOfNames(tags_.names())),
          "Name the scores' tags in order with --classes, or choose the tags to measure with "
          "--scores.",
          "classes");
    }
  }
  return indices;
}

void ChunkTags::GatherNames(std::span<uint8_t> out) {
  const Column& cells = column(0);
  std::ranges::fill(out, 0);
  LabelCache cache(cells);
  std::vector<std::vector<int32_t>> readings;
  for (size_t row = 0; row < cells.rows(); ++row) {
    const auto read = [&] {
      readings.push_back(IndicesInCell(row));
      return static_cast<int32_t>(readings.size() - 1);
    };
    // The cache knows cells by their word or number, and a bare list has neither.
    const bool is_bare_list = cells.Code(row) < 0 && !cells.Items(row).empty();
    const int32_t reading = is_bare_list ? read() : cache.At(row, read);
    for (const int32_t index : readings[reading]) {
      if (index == kIgnored) SetState(row, kIgnored);
      if (index == kUnknownCell) SetState(row, 0);
      if (index >= 0) out[row * tags_.size() + index] = 1;
    }
  }
}

// As in {"news": null, "sport": -1}.
void ChunkTags::GatherOddValuesOfKeys(std::span<uint8_t> out) {
  const Column& cells = column(0);
  // Parquet fills in null for the keys that an object lacks. So where no value is 0, null says no.
  bool has_zeros = false;
  for (size_t row = 0; row < cells.rows() && !has_zeros; ++row) {
    has_zeros = !cells.Keys(row).empty() && std::ranges::count(cells.Items(row), 0.0) > 0;
  }
  for (size_t row = 0; row < cells.rows(); ++row) {
    const auto keys = cells.Keys(row);
    for (size_t i = 0; i < keys.size(); ++i) {
      const double value = cells.Items(row)[i];
      if (value >= 0 || (std::isnan(value) && !has_zeros)) continue;
      const int32_t tag = IndexOfTag(Renamed(cells.words()[keys[i]], options_.renames));
      if (tag < 0) continue;
      out[row * tags_.size() + tag] =
          ReadOddFlag(std::isnan(value) ? "" : CanonicalLabel(value), 0, row);
    }
  }
}

}  // namespace neural::io
