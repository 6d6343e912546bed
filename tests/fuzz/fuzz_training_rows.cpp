// A table or an NPZ file as train reads it: the label, and the kind of each column.

#include "entry.h"
#include "io/features/training_table.h"

void neural::fuzz::Parse(std::string_view bytes) {
  io::RowSource source(io::ByteSource::OfBytes(bytes), {}, io::DataPart::kTraining);
  io::ReadTrainingRows(source, {}, {}, {});
}
