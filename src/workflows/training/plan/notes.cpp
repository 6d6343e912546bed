#include "workflows/training/plan/notes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "core/text.h"
#include "model/text/text_scorer.h"
#include "workflows/training/plan/encoders.h"
#include "workflows/training/plan/pictures.h"

namespace neural::workflows {
namespace {

std::string DescribeColumns(const data::RawTable& table) {
  if (const auto& image = table.rows.images.image_shape()) {
    return fmt::format("{} images of {} x {}", image->channels == 1 ? "grey" : "colour",
                       image->height, image->width);
  }
  std::vector<std::string> texts;
  std::vector<std::string> free_texts;
  std::vector<std::string> times;
  for (const data::RawColumn& column : table.columns) {
    if (column.is_text) (column.is_free_text ? free_texts : texts).push_back(column.name);
    if (column.times != data::Times::kNone) times.push_back(column.name);
  }
  std::string text = "numeric columns: " + WithCommas(table.columns.size() - texts.size() -
                                                      free_texts.size() - times.size());
  if (!times.empty()) text += "; dates and times: " + ListOfNames(times);
  if (!texts.empty()) text += "; categories: " + ListOfNames(texts);
  return free_texts.empty() ? text : text + "; free text: " + ListOfNames(free_texts);
}

void WarnOfLoneRows(const data::RawTable& table, const Progress& progress) {
  const std::vector<int32_t>& labels = table.rows.labels;
  std::vector<size_t> counts(table.classes.size());
  for (const int32_t label : labels) ++counts[label];
  std::vector<std::string> lone;
  size_t first_row = 0;
  for (size_t row = 0; row < labels.size(); ++row) {
    if (counts[labels[row]] != 1) continue;
    if (lone.empty()) first_row = row;
    lone.push_back(table.classes[labels[row]]);
  }
  if (lone.empty()) return;
  progress.Note(fmt::format(
      "Warning: only one row has the label {} ({}){}.\n"
      "One row is too few both to learn a class and to measure it. Is it a slip of the pen?",
      Quoted(lone.front()), data::PlaceOfRow(table, first_row),
      lone.size() > 1 ? ", and likewise " + ListOfNames(std::span(lone).subspan(1)) : ""));
}

}  // namespace

void NoteTable(const data::RawTable& table, const Progress& progress) {
  progress.Note(fmt::format(
      "Read {} rows of {} classes{}; {}.", WithCommas(table.rows.rows()), table.classes.size(),
      table.label_column.empty() ? "" : " in column " + Quoted(table.label_column),
      DescribeColumns(table)));
  WarnOfLoneRows(table, progress);
}

void NotePlan(const TrainingSetup& setup, const data::RawRows& test, const Progress& progress) {
  const data::RowSplit& split = setup.split;
  std::string text = fmt::format("Training {} on {} rows", DescribeNetwork(setup),
                                 WithCommas(split.training.size()));
  const char* validating = setup.options.model == Model::kEnsemble
                               ? "of them to validate one member each"
                               : "to validate";
  for (const auto& [rows, purpose] : {std::pair(split.validation.size(), validating),
                                      {split.holdout.size(), "held out"},
                                      {test.rows(), "to test"}}) {
    if (rows > 0) text += fmt::format(", {} {}", WithCommas(rows), purpose);
  }
  progress.Note(text + ".");
  if (const std::string moves = DescribeAugmentation(setup.options); !moves.empty()) {
    progress.Note(moves);
  } else if (setup.options.model == Model::kCnn && !setup.table.rows.are_images()) {
    progress.Note(
        "These pictures are not shifted or mirrored in training. Saved as uint8, they can be.");
  }
}

std::string DescribeNetwork(const TrainingSetup& setup) {
  const std::string embeddings = setup.options.encoder ? DescribeEmbeddings(setup.encoder) : "";
  if (setup.options.model == Model::kText) {
    return fmt::format("a model of {} n-grams{}", WithCommas(nn::TextInput(setup.encoder).ngrams()),
                       embeddings.empty() ? "" : " and " + embeddings);
  }
  const std::vector<nn::Block>& blocks = setup.options.blocks;
  std::vector<std::string> widths = {blocks.empty() ? std::to_string(setup.training.features())
                                                    : "cnn " + nn::ToText(blocks)};
  for (const size_t width : *setup.options.hidden) widths.push_back(std::to_string(width));
  widths.push_back(std::to_string(setup.table.classes.size()));
  const std::string members =
      setup.options.model == Model::kEnsemble ? fmt::format("{} x ", *setup.options.members) : "";
  return fmt::format("{}{} ({}, {}){}", members, fmt::join(widths, "-"),
                     nn::Name(setup.options.activation), train::Name(setup.options.optimizer),
                     embeddings.empty() ? "" : " over " + embeddings);
}

}  // namespace neural::workflows
