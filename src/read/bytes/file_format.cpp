#include "read/bytes/file_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/encoding.h"
#include "read/bytes/zip_archive.h"

namespace neural::io {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view magic;
  std::string_view what;
  std::string_view remedy;
};

constexpr std::string_view kUnpackFirst = "Unpack it into a pipe, and give - as the file.";
constexpr std::string_view kSaveAsNumpy = "Save its arrays with numpy.save, or its table as CSV.";
constexpr std::string_view kExportAsCsv = "Export its table as CSV or Parquet.";
constexpr std::string_view kPickle = "a pickle, which could run code and is never opened";

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"```", "a Markdown code block", "Remove its first and last lines, those with the backticks."},
    {"<?xml", "an XML file", kExportAsCsv},
    {"<!DOCTYPE html", "a web page", "If it was downloaded, fetch the raw file instead."},
    {"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with git lfs pull."},
    {"=== Run information ===", "the text of a result in Weka",
     "In Weka, choose More options, Output predictions, CSV, and give it an outputFile."},
    {"%PDF-", "a PDF file", kExportAsCsv},
    {"SQLite format 3", "an SQLite database", kExportAsCsv},
    {"Obj\x01", "an Avro file", kExportAsCsv},
    {"<stata_dta>", "a Stata file", kExportAsCsv},
    {"$FL2@", "an SPSS file", kExportAsCsv},
    {"X\n\0\0\0"sv, "an RDS file of R", kExportAsCsv},
    {"RDX3\n", "a workspace of R", kExportAsCsv},
    {"MATLAB 5.0 MAT", "a MATLAB file", kSaveAsNumpy},
    {"MATLAB 7.3 MAT", "a MATLAB file", kSaveAsNumpy},
    {"\x89HDF", "an HDF5 file", kSaveAsNumpy},
    {"\x80\x02", kPickle, kSaveAsNumpy},
    {"\x80\x03", kPickle, kSaveAsNumpy},
    {"\x80\x04", kPickle, kSaveAsNumpy},
    {"\x80\x05", kPickle, kSaveAsNumpy},
    {"\xFD\x37zXZ", "packed with xz", kUnpackFirst},
    {"BZh91AY", "packed with bzip2", kUnpackFirst},
    {"\x04\x22\x4D\x18", "packed with lz4", kUnpackFirst},
    {"7z\xBC\xAF", "a 7-Zip archive", kUnpackFirst},
    {"Rar!\x1A", "a RAR archive", kUnpackFirst},
    {"\x1F\x8B", "packed twice", kUnpackFirst},
    {"\x28\xB5\x2F\xFD", "packed twice", kUnpackFirst},
});

constexpr auto kBinaryFormats = std::to_array<std::pair<std::string_view, FileFormat>>({
    {kNpyMagic, FileFormat::kArrays},
    {"PAR1\x15", FileFormat::kParquet},
    {"ARROW1\0"sv, FileFormat::kFeather},
    {"\xFF\xFF\xFF\xFF", FileFormat::kFeather},
    {"\xD0\xCF\x11\xE0", FileFormat::kWorkbook},
});

[[noreturn]] void RefuseFormat(const ByteSource& source, std::string_view what,
                               std::string_view remedy) {
  throw Error(fmt::format("{} is {}.", source.name(), what), std::string(remedy));
}

FileFormat FormatOfZip(ByteSource& source) {
  source = std::move(source).WithRandomAccess("a ZIP or NPZ archive");
  const ZipKind kind = KindOfZip(source);
  if (kind == ZipKind::kPlain) RefuseFormat(source, "packed twice", kUnpackFirst);
  if (kind == ZipKind::kPyTorch) {
    RefuseFormat(source, "a PyTorch pickle, which could run code and is never opened",
                 "Save its tensors with numpy.save(FILE, tensor.numpy()).");
  }
  return kind == ZipKind::kArrays ? FileFormat::kArrays : FileFormat::kWorkbook;
}

bool BeginsAsTar(std::string_view start) {
  constexpr size_t kMagicAt = 257;
  return start.size() > kMagicAt && start[kMagicAt - 1] == '\0' &&
         start.substr(kMagicAt).starts_with("ustar");
}

// Its comments, which begin with %, may be longer than what is looked at.
bool BeginsAsArff(std::string_view text) {
  size_t comments = 0;
  while (!text.empty()) {
    const std::string_view line = Trimmed(text.substr(0, text.find_first_of("\r\n")));
    if (!line.empty() && line.front() != '%') return Lowercase(line).starts_with("@relation");
    comments += line.empty() ? 0 : 1;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size() - 1) + 1);
  }
  return comments > 20;
}

std::string WithoutSpaces(std::string_view text) {
  std::string visible(text);
  std::erase_if(visible,
                [](char letter) { return " \t\r\n"sv.find(letter) != std::string_view::npos; });
  return visible;
}

// JSON has no comments, but the error should say so of a JSON file rather than of a table.
std::string_view AfterCommentLines(std::string_view start) {
  while ((start.starts_with('#') || start.starts_with("//")) &&
         start.find('\n') != std::string_view::npos) {
    start.remove_prefix(start.find('\n') + 1);
  }
  return start;
}

bool BeginsAsJson(std::string_view visible) {
  if (visible.starts_with('{')) return true;
  if (!visible.starts_with('[') || visible.size() < 2) return false;
  // A title or a column's name may stand in brackets too.
  const std::string_view rest = visible.substr(1);
  return R"({[]"-0123456789)"sv.find(rest.front()) != std::string_view::npos ||
         rest.starts_with("true") || rest.starts_with("false") || rest.starts_with("null") ||
         rest.starts_with("NaN");
}

}  // namespace

FileFormat DetectFormat(ByteSource& source, const std::optional<std::string>& encoding) {
  constexpr size_t kLookedAt = 4096;
  if (BeginsAsZip(source)) return FormatOfZip(source);
  const std::string_view start = source.Peek(kLookedAt);
  for (const auto& [magic, format] : kBinaryFormats) {
    if (start.starts_with(magic)) return format;
  }
  for (const auto& [magic, what, remedy] : kForeignFormats) {
    if (start.starts_with(magic)) RefuseFormat(source, what, remedy);
  }
  if (BeginsAsTar(start)) RefuseFormat(source, "a tar archive", "Unpack it first.");
  const std::string text = StartAsText(start, encoding);
  if (BeginsAsArff(text)) {
    RefuseFormat(source, "an ARFF file",
                 "Save it as CSV: the names of its attributes, then the lines after @data.");
  }
  const std::string visible = WithoutSpaces(text);
  // Where the first character does not fit the encoding, reading will say so.
  const bool may_not_fit = encoding && text.empty() && !start.empty();
  if (visible.empty() && start.size() < kLookedAt && !may_not_fit) {
    throw Error(fmt::format("{} is empty.", source.name()));
  }
  // Text may hold colour codes and the odd NUL. In random bytes one in nine is another control.
  const size_t controls = std::ranges::count_if(
      visible, [](unsigned char letter) { return letter < ' ' && letter != '\x1B'; });
  if (controls > 4 && controls > visible.size() / 16) {
    throw Error(fmt::format("{} holds binary data of no known format.", source.name()),
                "The formats are CSV, TSV, JSON, JSON Lines, NPY, NPZ, Parquet, Feather and "
                "Excel, each plain or in gzip, zstd or ZIP. Text with no byte-order mark that is "
                "not UTF-8 needs --encoding, such as utf-16le.",
                "encoding");
  }
  return BeginsAsJson(WithoutSpaces(AfterCommentLines(text))) ? FileFormat::kJson
                                                              : FileFormat::kTable;
}

}  // namespace neural::io
