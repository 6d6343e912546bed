// NPY and NPZ.

#include "entry.h"
#include "read/arrays/array_reader.h"

void neural::fuzz::Parse(std::string_view bytes) {
  std::vector<double> numbers;
  std::vector<std::string> labels;
  for (io::ArrayReader& array : io::OpenArrays(io::ByteSource::OfBytes(bytes))) {
    while (const size_t rows = array.ReadLabels(3, labels)) {
      Require(labels.size() == rows * array.columns());
      if (array.is_text()) continue;
      const size_t more = array.ReadNumbers(1000, numbers);
      Require(numbers.size() == more * array.columns());
    }
    Require(array.rows_read() == array.rows());
  }
}
