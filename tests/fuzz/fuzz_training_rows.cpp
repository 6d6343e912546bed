// A table as train reads it (the label, and the kind of each column), and then as predict does.

#include "entry.h"
#include "model/fit_encoder.h"
#include "model/input/predicting/model_rows.h"
#include "model/input/training/training_table.h"

void neural::fuzz::Parse(std::string_view bytes) {
  ThreadPool pool(1);
  const io::DataLocation location{.reading = {.skip_invalid = bytes.size() % 2 == 1}};
  io::DataInput training(io::OpenTable(io::ByteSource::OfBytes(bytes)), "input", location, {});
  data::RawTable table = io::ReadTrainingRows(training, {}, pool);
  const data::Encoder encoder = data::FitEncoder(table, std::vector<size_t>{0}, {});
  io::DataInput again(io::OpenTable(io::ByteSource::OfBytes(bytes)), "input", location, {});
  io::ReadTestRows(again, {encoder, table.classes, table.label_column, table.table_width}, {},
                   pool);
}
