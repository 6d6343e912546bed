#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/columns/features.h"
#include "neural/core/error.h"
#include "neural/data/encoder.h"

namespace neural::formats {
class SafetensorsReader;
class StoredFileWriter;
}  // namespace neural::formats

namespace neural::data {

struct ExportedColumns;

// Two raw values: see ColumnKind::ReadNumbers for the first.
inline constexpr float kRefusedValue = std::numeric_limits<float>::infinity();
inline constexpr float kMissingValue = std::numeric_limits<float>::quiet_NaN();

// How the cells of a file become a column's raw values.
enum class CellForm {
  kNumbers,  // By ReadNumbers.
  kWords,    // By ReadWord, once for each different text.
  kStrings,  // They stay as they are, and Cells::Text gives them.
};

using Oddities = std::map<std::string_view, int64_t>;
inline constexpr std::string_view kUnseenGap = "missing, which none was in training";

// Where a column or a scorer keeps what is too large for JSON. Its tensors' names start with
// `prefix`, which no other's do.
struct TensorsOut {
  formats::StoredFileWriter& file;
  std::string prefix;
};
struct TensorsIn {
  const formats::SafetensorsReader& file;
  std::string prefix;
  size_t file_bytes = 0;  // No stored size may ask for more memory than these could fill.
};

// One column of a trained model: all that depends on what kind of thing the column holds. It never
// changes, and is called from many threads at once. model/kinds.cpp says how each kind is fitted
// and loaded.
class ColumnKind {
 public:
  virtual ~ColumnKind() = default;

  // As the model file and messages call the kind, such as "number".
  virtual std::string_view name() const = 0;

  // Reading.
  virtual CellForm form() const = 0;
  // Whether an array can hold it, as it can hold times by their seconds.
  virtual bool takes_numbers() const { return form() == CellForm::kNumbers; }
  virtual size_t width() const { return 1; }  // Its raw values in a row.
  virtual double origin() const { return 0; }
  virtual std::optional<ImageShape> image_shape() const { return std::nullopt; }
  // Whether training saw it missing, so that records may all lack it.
  virtual bool may_be_absent() const { return false; }
  // Both have one shape: some or all of its values in some rows. A number that the column cannot
  // take becomes kRefusedValue, and WhyRefused then says why. Neither that Error nor ReadWord's
  // says where the cell is.
  virtual void ReadNumbers(MatrixView<const double> numbers, MatrixView<float> values) const;
  virtual Error WhyRefused(double number) const;
  virtual float ReadWord(std::string_view text) const;  // Also for a word among numbers.
  // Null, unless these cells of a file show how to read that file, as a date can show its order.
  virtual std::shared_ptr<const ColumnKind> ReaderOf(std::span<const std::string> /*words*/) const {
    return nullptr;
  }

  // Encoding. The parts are all dense, or none is. A row's features must not depend on the rows
  // beside it.
  virtual std::vector<FeaturePart> parts() const = 0;
  virtual void Encode(Cells cells, const FeatureWriter& out) const = 0;
  // The most rows that one thread should be given at a time.
  virtual size_t rows_at_once() const { return std::numeric_limits<size_t>::max(); }

  // Features that a pretrained encoder makes. They are slow to make, so Embed is given many rows at
  // once and the threads, and fills [rows][embedding_width()]. `pool` may be null.
  virtual size_t embedding_width() const { return 0; }
  virtual void Embed(Cells /*cells*/, MatrixView<float> /*out*/, ThreadPool* /*pool*/,
                     const Progress& /*progress*/) const {}

  // The gate: sets the flag of each row that training never showed the like of, and leaves the
  // others as they are.
  virtual void FlagUnusual(Cells cells, std::span<uint8_t> flags) const = 0;
  virtual void FlagUnusualEmbeddings(Cells /*cells*/, MatrixView<const float> /*embeddings*/,
                                     std::span<uint8_t> /*flags*/) const {}
  // Counts the cells that deserve a word, by how the sentence "3 of its values were ..." ends.
  virtual void CountOddities(Cells /*cells*/, Oddities& /*counts*/) const {}

  // An object with all that the kind's Load needs, beside the keys "name" and "kind".
  virtual nlohmann::json Store(const TensorsOut& tensors) const = 0;

  // Describes the column to ONNX. Unless a kind overrides it, it throws Error: ONNX cannot hold it.
  virtual void Export(const std::string& column_name, ExportedColumns& out) const;
};

using ColumnKindPtr = std::shared_ptr<const ColumnKind>;

}  // namespace neural::data
