#include "io/features/model_rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "core/text.h"
#include "io/features/names.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

// So far out, the sums in the network could overflow.
bool IsFarOut(float number, const data::InputColumn& column) {
  return std::abs((number - column.center) * column.scale) > 1e20F;
}

}  // namespace

ModelRowReader::ModelRowReader(RowSource& source, const ModelInput& model, const Progress& progress)
    : source_(source),
      encoder_(model.encoder),
      progress_(progress),
      other_texts_(model.encoder.columns().size()) {
  for (const std::string& name : model.classes) classes_.emplace(LabelKey(name), classes_.size());
  const TableReader* table = source.table();
  // The columns of a table with no header are named by number, which holds for one width only.
  const bool has_names =
      table != nullptr && (table->has_header() || source.width() == model.table_width);
  if (has_names && !source.has_labels()) FindLabelColumn(model.label_column);
  if (has_names && encoder_.has_names()) {
    MatchByName();
  } else {
    MatchByPosition();
  }
}

void ModelRowReader::FindLabelColumn(const std::string& trained_with) {
  const auto is_input = [this](const std::string& name) {
    return std::ranges::any_of(encoder_.columns(), [&name](const data::InputColumn& column) {
      return column.name == name;
    });
  };
  const std::vector<std::string>& names = source_.table()->columns();
  for (const std::string& name : {trained_with, std::string("label")}) {
    const auto found = name.empty() ? std::nullopt : FindName(names, name, source_.name());
    if (found && !is_input(names[*found])) return source_.set_label_column(*found);
  }
}

void ModelRowReader::MatchByName() {
  const std::vector<std::string>& names = source_.table()->columns();
  // Indexed, since a table may have 100,000 columns.
  std::unordered_multimap<std::string, size_t> by_lowercase;
  for (size_t i = 0; i < names.size(); ++i) by_lowercase.emplace(Lowercase(names[i]), i);
  std::unordered_set<std::string_view> inputs;
  for (const data::InputColumn& column : encoder_.columns()) inputs.insert(column.name);

  std::vector<std::string> missing;
  for (const data::InputColumn& column : encoder_.columns()) {
    std::vector<std::string> spellings;
    std::vector<size_t> places;
    for (auto [entry, end] = by_lowercase.equal_range(Lowercase(column.name)); entry != end;
         ++entry) {
      const std::string& name = names[entry->second];
      if (name != column.name && inputs.contains(name)) continue;  // It is another input's.
      spellings.push_back(name);
      places.push_back(entry->second);
    }
    if (const auto found = FindName(spellings, column.name, source_.name())) {
      columns_.push_back(places[*found]);
    } else {
      missing.push_back(column.name);
    }
  }
  if (missing.empty()) return;
  throw Error(fmt::format("{}: missing {} that the model needs: {}.", source_.name(),
                          missing.size() == 1 ? "a column" : "columns", ListOfNames(missing)),
              "The file has " + ListOfNames(names) + ".");
}

void ModelRowReader::MatchByPosition() {
  const TableReader* table = source_.table();
  for (size_t i = 0; i < source_.width(); ++i) {
    const bool is_index = table != nullptr && table->columns()[i].empty();
    if (i != source_.label_column() && !is_index) columns_.push_back(i);
  }
  if (columns_.size() != encoder_.inputs()) {
    throw Error(fmt::format("{}: a row has {} values, but the model takes {}.", source_.name(),
                            columns_.size(), encoder_.inputs()),
                "Give rows like those that it was trained on.");
  }
  std::vector<size_t> sides = source_.row_shape();
  std::erase(sides, 1);
  if (const auto& image = encoder_.image_shape();
      image && sides.size() > 1 && sides != std::vector{image->height, image->width}) {
    throw Error(fmt::format("{}: the images are {}, but the model takes {} x {}.", source_.name(),
                            fmt::join(sides, " x "), image->height, image->width));
  }
  if (table == nullptr && std::ranges::any_of(encoder_.columns(), &data::InputColumn::is_text)) {
    throw Error(source_.name() + ": the model takes columns of text, which this does not have.",
                "Give a CSV file with the columns that it was trained on.");
  }
  if (encoder_.has_names()) {
    progress_.Note(source_.name() + " names no columns: they are taken in the order of training.");
  }
}

bool ModelRowReader::Next(std::span<float> row) {
  if (!source_.Next()) {
    NoteOtherTexts();
    return false;
  }
  for (size_t input = 0; input < row.size(); ++input) row[input] = ReadValue(input);
  return true;
}

float ModelRowReader::ReadValue(size_t input) {
  const size_t column = columns_[input];
  const bool is_pixel = encoder_.image_shape().has_value();
  if (!is_pixel && encoder_.columns()[input].is_text) {
    const std::string_view text = source_.table()->cells()[column];
    const float value = encoder_.columns()[input].ValueOf(text);
    if (value == data::InputColumn::kOtherText) ++other_texts_[input];
    return value;
  }
  const std::optional<float> number = source_.NumberAt(column);
  if (!number) {
    throw Error(fmt::format("{}: {} is not a number, as this column was in training.",
                            source_.Place(column), Quoted(source_.table()->cells()[column])),
                "Mend the cell, or empty it to have it count as missing.");
  }
  if (is_pixel && !(*number >= 0 && *number <= 255 && *number == static_cast<int>(*number))) {
    throw Error(fmt::format("{}: {} is not a pixel.", source_.Place(column), *number),
                "The model takes whole numbers from 0 to 255, and scales them itself.");
  }
  if (!is_pixel && IsFarOut(*number, encoder_.columns()[input])) {
    throw Error(fmt::format("{}: {} is far beyond anything seen in training.",
                            source_.Place(column), *number),
                "Mend the value, or make it a missing one.");
  }
  return *number;
}

int32_t ModelRowReader::LabelIndex() const {
  const auto found = classes_.find(LabelKey(source_.label()));
  return found == classes_.end() ? -1 : found->second;
}

void ModelRowReader::NoteOtherTexts() const {
  for (size_t input = 0; input < other_texts_.size(); ++input) {
    if (other_texts_[input] == 0) continue;
    progress_.Note(fmt::format("{}, column {}: {} of its texts were rare or unseen in training.",
                               source_.name(), Quoted(encoder_.columns()[input].name),
                               WithCommas(other_texts_[input])));
  }
}

data::RawRows ReadTestRows(RowSource& source, const ModelInput& model, const Progress& progress) {
  ModelRowReader reader(source, model, progress);
  if (!source.has_labels()) {
    throw Error(source.name() + ": the test set has no labels.",
                "Give it the label column of the training rows, or use --test-labels FILE.");
  }
  const std::optional<data::ImageShape>& image = model.encoder.image_shape();
  data::RawRows rows;
  std::vector<uint8_t> pixels;
  for (std::vector<float> row(model.encoder.inputs()); reader.Next(row);) {
    if (rows.rows() % 1024 == 0) progress.Advance("Reading the test set", source.share());
    rows.labels.push_back(reader.LabelIndex());
    if (rows.labels.back() < 0) {
      throw Error(fmt::format("{}: no training row has the label {}.", source.Place(),
                              Quoted(source.label())),
                  "Mend the label, delete the row, or train on rows of that class too.");
    }
    if (image) {
      pixels.insert(pixels.end(), row.begin(), row.end());
    } else {
      rows.owned.insert(rows.owned.end(), row.begin(), row.end());
    }
  }
  if (rows.rows() == 0) throw Error(source.name() + ": there are no rows.");
  if (image) {
    rows.images = data::Dataset(std::move(pixels), *image, rows.labels, model.classes.size());
  }
  return rows;
}

}  // namespace neural::io
