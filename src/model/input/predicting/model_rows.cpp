#include "model/input/predicting/model_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "model/input/predicting/model_values.h"
#include "predictions/labels/class_matcher.h"
#include "predictions/labels/label_cache.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

class ModelRowReader {
 public:
  ModelRowReader(const DataInput& input, const ModelInput& model, bool needs_labels)
      : input_(input),
        model_(model),
        needs_labels_(needs_labels),
        classes_(KnownClasses(model.classes, model.has_numbered_labels)),
        values_(input, model) {}

  // Finds the columns that are no inputs, in the first rows.
  void Begin(std::span<const Chunk> chunks, const std::vector<std::string>& keep) {
    const Table& table = chunks.front().table;
    truth_ = input_.FindLabels(chunks, false);
    if (truth_.columns.empty()) truth_ = FindLabelsAsInTraining(table, model_);
    truth_.renames = input_.location().reading.renames;
    rows_.has_labels = !truth_.columns.empty() || input_.location().labels_file;
    if (needs_labels_ && !rows_.has_labels) {
      throw Error(table.source + ": the test set has no labels.",
                  "Give it the label column of the training rows, or use --test-labels FILE.",
                  "test-labels");
    }
    for (const ColumnRef& ref : truth_.columns) {
      if (!ref.in_label_file()) taken_.push_back(ref.name());
    }
    const std::vector<std::string> names = table.Names();
    const auto text_column = [&](const std::string& name, std::string_view flag) {
      if (IsArray(table))
        throw Error(fmt::format("{}: an array has no column names for {}.", table.source, flag));
      const size_t index = RequireName(names, name, table.source, flag);
      texts_.emplace_back(names[index], index, false);
      return TextColumn(names[index]);
    };
    for (const std::string& name : keep) {
      // A test set need not have all the columns that were carried along in training.
      if (needs_labels_ && std::ranges::count(names, name) != 1) continue;
      rows_.kept.push_back(text_column(name, "--keep"));
    }
    if (const auto& id = input_.location().reading.id) rows_.ids = text_column(*id, "--id");
    // Where inputs go by position, a kept column may be one of them or not.
    for (size_t i = texts_.size(); i-- > 0;) {
      if (names.size() - std::ranges::count(names, "") - taken_.size() > model_.encoder.inputs())
        taken_.push_back(texts_[i].name());
    }
  }

  const ModelRows& Read(std::span<Chunk> chunks, ThreadPool& pool) {
    size_t count = 0;
    for (const Chunk& chunk : chunks) count += chunk.rows();
    const size_t width = model_.encoder.inputs();
    // The texts first, since reading numbers settles how they are spelled.
    const std::vector<TextColumn> texts = TextsOf(chunks);
    const std::map<size_t, Error> faults = values_.Read(chunks, taken_, raw_, pool);
    const MatrixView<float> matrix(raw_.values.data(), count, width);

    labels_.clear();
    invalid_.clear();
    rows_.other_labels.Clear();
    for (size_t i = 0; i < texts.size(); ++i) TextsAt(i).Clear();
    size_t kept = 0;
    size_t index = 0;
    for (const Chunk& chunk : chunks) {
      Column scratch;
      const Column& labels = truth_.LabelsIn(chunk, scratch);
      LabelCache cache(labels);
      for (size_t row = 0; row < chunk.rows(); ++row, ++index) {
        const int32_t label =
            cache.At(row, [&] { return ClassOf(truth_.TableIn(chunk), labels, row); });
        const auto fault = faults.find(index);
        const bool is_invalid = fault != faults.end();
        if (label == kLeftOut) continue;
        if (is_invalid && !input_.location().reading.skip_invalid) throw fault->second;
        if (is_invalid && !input_.location().keeps_invalid) continue;
        if (is_invalid) {
          std::ranges::fill(matrix.Row(kept),
                            model_.encoder.image_shape() ? 0 : data::kMissingValue);
        } else if (kept < index) {
          std::ranges::copy(matrix.Row(index), matrix.Row(kept).begin());
        }
        invalid_.push_back(is_invalid ? 1 : 0);
        ++kept;
        labels_.push_back(label);
        rows_.other_labels.Add(label < 0 && rows_.has_labels ? labels.Label(row) : "");
        for (size_t i = 0; i < texts.size(); ++i) TextsAt(i).Add(texts[i][index]);
      }
    }
    left_out_ += static_cast<int64_t>(count - kept);
    rows_.values = {matrix.Rows(0, kept), raw_.texts};
    rows_.invalid = invalid_;
    rows_.labels = labels_;
    return rows_;
  }

  void Finish(int64_t left_out) const {
    values_.Finish();
    input_.NoteRowsLeftOut(left_out_ + left_out);
  }

 private:
  static constexpr int32_t kLeftOut = -2;

  TextColumn& TextsAt(size_t index) {
    return index < rows_.kept.size() ? rows_.kept[index] : *rows_.ids;
  }

  std::vector<TextColumn> TextsOf(std::span<const Chunk> chunks) const {
    std::vector<TextColumn> texts(texts_.size());
    for (size_t i = 0; i < texts.size(); ++i) {
      for (const Chunk& chunk : chunks) {
        Column blank;
        const Column& column = texts_[i].In(chunk, blank);
        for (size_t row = 0; row < chunk.rows(); ++row) column.AddTextTo(row, texts[i]);
      }
    }
    return texts;
  }

  int32_t ClassOf(const Table& table, const Column& labels, size_t row) const {
    const InputOptions& reading = input_.location().reading;
    const std::string label = labels.Text(row);
    if (rows_.has_labels && IsIgnoredLabel(label, reading.ignore_labels)) return kLeftOut;
    int32_t index = classes_.Find(label);
    if (index < 0) index = classes_.Find(labels.Label(row));
    if (index >= 0 || !needs_labels_) return std::max(index, -1);
    if (IsMissing(label) && reading.skip_invalid) return kLeftOut;
    throw Error(
        fmt::format("{}: no training row has the label {}.", table.Place(row), Quoted(label)),
        "Mend the label, delete the row, or train on rows of that class too.");
  }

  const DataInput& input_;
  const ModelInput& model_;
  bool needs_labels_;
  ClassMatcher classes_;
  ModelValues values_;
  TruthColumns truth_;
  std::vector<ColumnRef> texts_;    // Those to keep, and then the id.
  std::vector<std::string> taken_;  // The names of the columns that are no inputs.
  data::OwnedRows raw_;
  std::vector<uint8_t> invalid_;
  std::vector<int32_t> labels_;
  ModelRows rows_;
  int64_t left_out_ = 0;
};

}  // namespace

void ReadModelRows(DataInput& input, const ModelInput& model, const std::vector<std::string>& keep,
                   bool needs_labels, ThreadPool& pool,
                   const std::function<void(const ModelRows&)>& use) {
  NamedColumns named{.all = keep, .texts = keep};
  for (const data::InputColumn& column : model.encoder.columns()) {
    if (column.kind->form() != data::CellForm::kNumbers) named.texts.push_back(column.name);
  }
  if (model.label_column.find('.') != std::string::npos) named.all.push_back(model.label_column);
  ModelRowReader reader(input, model, needs_labels);
  bool has_begun = false;
  const int64_t left_out =
      input.Read(std::move(named), needs_labels ? "Reading the test set" : "Predicting", pool,
                 [&](std::span<Chunk> chunks) {
                   if (!std::exchange(has_begun, true)) reader.Begin(chunks, keep);
                   use(reader.Read(chunks, pool));
                 });
  if (!has_begun) use(ModelRows());
  reader.Finish(left_out);
}

data::RawRows ReadTestRows(DataInput& input, const ModelInput& model,
                           const std::vector<std::string>& carry, ThreadPool& pool) {
  const std::optional<data::ImageShape> image = model.encoder.image_shape();
  data::RawRows rows;
  data::OwnedRows raw;
  std::vector<uint8_t> pixels;
  ReadModelRows(input, model, carry, true, pool, [&](const ModelRows& more) {
    for (size_t i = 0; i < more.kept.size(); ++i) {
      if (i == rows.carried.size()) rows.carried.emplace_back(more.kept[i].name());
      rows.carried[i].Append(more.kept[i]);
    }
    rows.labels.insert(rows.labels.end(), more.labels.begin(), more.labels.end());
    if (!image) return raw.Append(more.values);
    const float* values = more.values.values.data();
    pixels.insert(pixels.end(), values, values + more.values.size() * image->values());
  });
  rows.owned = std::move(raw.values);
  rows.texts = std::move(raw.texts);
  if (rows.rows() == 0) throw Error(input.name() + ": there are no rows.");
  if (image)
    rows.images = data::Dataset(std::move(pixels), *image, rows.labels, model.classes.size());
  return rows;
}

}  // namespace neural::io
