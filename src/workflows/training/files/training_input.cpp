#include "workflows/training/files/training_input.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "model/input/picture_sets.h"
#include "model/input/predicting/model_pictures.h"
#include "model/input/training/training_table.h"
#include "predictions/labels/class_table.h"
#include "workflows/training/files/result_columns.h"
#include "workflows/training/plan/pictures.h"
#include "workflows/training/rows/named_columns.h"

namespace neural::workflows {
namespace {

// Pictures have one column, for --group: "patient7" for the file "ill/patient7/a.png".
void CarryFolders(data::RawRows& rows) {
  TextColumn& folders = rows.carried.emplace_back(kFolderColumn);
  for (const std::string_view file : rows.files) {
    const std::string_view in_class = file.substr(file.find('/') + 1);
    const size_t end = in_class.rfind('/');
    folders.Add(end == std::string_view::npos ? "" : in_class.substr(0, end));
  }
}

TrainingInput ReadPictureFolder(const std::string& folder, const TrainingOptions& options,
                                const io::PictureReading& how) {
  CheckPictureSize(options);
  const io::PictureParts parts = io::FindPictureParts(folder);
  if (!parts.unused.empty()) {
    how.progress.Note(fmt::format("{}: skipped {}.", Printable(folder), ListOfNames(parts.unused)));
  }
  TrainingInput input{io::ReadTrainingPictures(parts.training, options.size, how)};
  CarryFolders(input.table.rows);
  if (parts.test) input.test_paths = {*parts.test};
  return input;
}

void NameClasses(const std::vector<std::string>& given, data::RawTable& table) {
  const std::vector<std::string> names = io::AsClassNames(given);
  bool fits = names.size() == table.classes.size() &&
              io::ClassTable(names).size() == names.size() && std::ranges::count(names, "") == 0;
  for (size_t i = 0; fits && i < names.size(); ++i) fits = table.classes[i] == std::to_string(i);
  if (!fits || !io::AreAllWords(names)) {
    throw Error(fmt::format("--classes has {} names, and the labels are {}.", names.size(),
                            ListOfNames(table.classes)),
                "It names the labels 0, 1, 2 and so on, each with a word of its own.", "classes");
  }
  table.classes = names;
  table.has_numbered_labels = true;
}

data::RawRows ReadLabelledTestRows(const std::vector<std::string>& paths,
                                   const TrainingFiles& files, const TrainingSetup& setup,
                                   ThreadPool& pool, const Progress& progress) {
  const data::RawTable& table = setup.table;
  const std::optional<OtherLabel>& other = setup.rows.other;
  const std::vector<std::string>& labels = other ? other->all_labels : table.classes;
  if (io::ArePictures(paths)) {
    const io::PictureParts parts = io::FindPictureParts(paths.front());
    io::PictureForm form = io::PictureFormFor(setup.encoder, Printable(paths.front()));
    // For an encoder they are decoded again as they are needed, so small copies will do here.
    if (setup.options.encoder && !table.rows.files.empty()) {
      form.shape.height = table.rows.images.image_shape()->height;
      form.shape.width = table.rows.images.image_shape()->width;
    }
    return io::ReadTestPictures(parts.test.value_or(parts.training), form, labels,
                                {pool, progress, files.reading.skip_invalid});
  }
  io::DataInput input(
      {.paths = paths, .labels_file = files.test_labels_file, .reading = files.reading},
      io::DataPart::kTest, progress);
  return io::ReadTestRows(
      input,
      {setup.encoder, labels, table.label_column, table.table_width, table.decimal_mark,
       other ? other->are_numbered : table.has_numbered_labels},
      NamesOfResultColumns(setup, files), pool);
}

}  // namespace

TrainingInput ReadTrainingInput(const TrainingFiles& files, const TrainingOptions& options,
                                const data::ColumnRules& rules, ThreadPool& pool,
                                const Progress& progress) {
  const io::DataLocation location = {files.data, files.label, files.labels_file, files.ignore,
                                     files.reading};
  const io::ColumnFlags flags = {files.categorical,
                                 files.weight,
                                 files.date_order,
                                 rules,
                                 ColumnsWorthCarrying(files, options),
                                 files.text};
  TrainingInput input;
  if (files.data.size() == 1 && io::ArePictures(location.paths)) {
    io::RefuseColumnFlags(location, flags.names_a_column());
    input = ReadPictureFolder(files.data.front(), options,
                              {pool, progress, files.reading.skip_invalid});
  } else {
    auto [table, has_test_part] = io::ReadTrainingData(location, flags, pool, progress);
    input.table = std::move(table);
    if (has_test_part) input.test_paths = location.paths;
  }
  input.table.rules = rules;
  if (!files.classes.empty()) NameClasses(files.classes, input.table);
  if (files.test) input.test_paths = {*files.test};
  return input;
}

data::RawRows ReadTestSet(const std::vector<std::string>& paths, const TrainingFiles& files,
                          const TrainingSetup& setup, ThreadPool& pool, const Progress& progress) {
  if (paths.empty()) return {};
  data::RawRows rows = ReadLabelledTestRows(paths, files, setup, pool, progress);
  if (!rows.files.empty()) CarryFolders(rows);
  if (setup.rows.other) MarkOtherRows(rows, *setup.rows.other);
  return rows;
}

}  // namespace neural::workflows
