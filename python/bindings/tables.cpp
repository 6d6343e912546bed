// Data frames, and the files that Python's libraries decode, as sources of tables.

#include "tables.h"

#include <algorithm>

#include "read/arrow/arrow_file.h"
#include "read/arrow/arrow_table.h"
#include "read/arrow/sheet_choice.h"
#include "read/bytes/memory_stream.h"
#include "read/csv/csv_table.h"

namespace neural::python {
namespace {

class PythonStreams final : public io::ArrowStreams {
 public:
  explicit PythonStreams(nb::handle table)
      : parts_(nb::iter(table.attr("parts"))),
        allowance_(table.attr("allowance")),
        rows_(nb::cast<int64_t>(table.attr("rows"))) {}
  ~PythonStreams() override {
    const nb::gil_scoped_acquire acquired;
    parts_.reset();
    allowance_.reset();
  }
  PythonStreams(const PythonStreams&) = delete;
  PythonStreams& operator=(const PythonStreams&) = delete;

  bool Next(io::ArrowArrayStream& stream) override {
    const nb::gil_scoped_acquire acquired;
    const nb::object part = nb::steal(PyIter_Next(parts_.ptr()));
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    if (!part.is_valid()) return false;
    if (nb::isinstance<nb::list>(part)) {
      ExportBlocks(part, stream);
      return true;
    }
    void* offered = PyCapsule_GetPointer(part.ptr(), "arrow_array_stream");
    if (offered == nullptr) throw nb::python_error();
    stream = std::exchange(*static_cast<io::ArrowArrayStream*>(offered), {});
    return true;
  }

  void MaySkip(size_t column) override {
    if (allowance_.is_none()) return;
    const nb::gil_scoped_acquire acquired;
    allowance_.attr("unused").attr("add")(column);
  }

  void MayUseThread() override {
    if (allowance_.is_none()) return;
    const nb::gil_scoped_acquire acquired;
    allowance_.attr("may_use_thread") = true;
  }

  int64_t rows() const override { return rows_; }

 private:
  nb::object parts_;
  nb::object allowance_;
  int64_t rows_;
};

nb::bytes ReadFileAt(const io::ByteSource& file, uint64_t offset, uint64_t size) {
  const uint64_t all = *file.bytes_left();
  std::string bytes(std::min(size, all - std::min(all, offset)), '\0');
  bytes.resize(RunWithoutGil([&] { return file.ReadAhead(offset, bytes); }));
  return BytesOf(bytes);
}

std::unique_ptr<io::TableSource> OpenSheet(io::ByteSource file, io::SourceOptions options) {
  const io::Memory memory = file.memory();
  std::string name = file.name();
  std::string text;
  {
    const nb::gil_scoped_acquire acquired;
    const nb::object book =
        nb::module_::import_("neural._workbook").attr("Workbook")(std::move(file));
    std::vector<io::SheetOutline> sheets;
    for (const auto& [title, is_hidden, rows, columns] :
         nb::cast<std::vector<std::tuple<std::string, bool, size_t, size_t>>>(
             book.attr("outlines")())) {
      sheets.push_back({title, is_hidden, rows, columns});
    }
    const std::string& sheet = io::ChooseSheet(sheets, options.sheet, name).name;
    const auto bytes = nb::cast<nb::bytes>(book.attr("as_csv")(sheet));
    if (sheets.size() > 1) name += "[" + sheet + "]";
    text.assign(bytes.c_str(), bytes.size());
  }
  options.decimal_mark = io::DecimalMark::kPoint;
  options.separator = ',';
  return io::OpenCsvTable(io::SourceHolding(std::move(text), name, memory), options);
}

std::unique_ptr<io::TableSource> OpenWithPython(io::ByteSource file, io::FileFormat format,
                                                const io::SourceOptions& options) {
  if (format == io::FileFormat::kWorkbook) return OpenSheet(std::move(file), options);
  const char* function = format == io::FileFormat::kParquet ? "read_parquet" : "read_feather";
  const nb::gil_scoped_acquire acquired;
  return TableOf(nb::module_::import_("neural._files").attr(function)(std::move(file)));
}

}  // namespace

std::unique_ptr<io::TableSource> TableOf(nb::handle table) {
  return io::OpenArrowTable(nb::cast<std::string>(table.attr("name")),
                            std::make_unique<PythonStreams>(table));
}

void BindTables(nb::module_& module) {
  io::SetArrowFileOpener(OpenWithPython);
  nb::class_<io::ByteSource>(module, "File")
      .def_prop_ro("name", &io::ByteSource::name)
      .def_prop_ro("path",
                   [](const io::ByteSource& file) -> nb::object {
                     const std::optional<std::string> path = file.path();
                     return path ? nb::object(BytesOf(*path)) : nb::none();
                   })
      .def_prop_ro("size", [](const io::ByteSource& file) { return *file.bytes_left(); })
      .def("read_at", ReadFileAt)
      .def("check_values", io::CheckDecodedValues);
}

}  // namespace neural::python
