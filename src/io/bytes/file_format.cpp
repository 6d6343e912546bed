#include "io/bytes/file_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/bytes/encoding.h"
#include "neural/core/error.h"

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

constexpr std::array<ForeignFormat, 13> kForeignFormats = {{
    {"```", "a Markdown code block", "Remove its first and last lines, those with the backticks."},
    {"PAR1\x15", "a Parquet file",
     "Give it to neural.evaluate in Python, or convert it to CSV: "
     "pandas.read_parquet(FILE).to_csv(\"out.csv\")."},
    {"ARROW1", "an Arrow (Feather) file",
     "Convert it to CSV: pandas.read_feather(FILE).to_csv(\"out.csv\")."},
    {"\xD0\xCF\x11\xE0", "an Excel workbook", kSaveSheetAsCsv},
    {"\x89HDF", "an HDF5 file", kSaveAsNumpy},
    {"\x80\x02", "a pickle, which could run code and is never opened", kSaveAsNumpy},
    {"\x80\x03", "a pickle, which could run code and is never opened", kSaveAsNumpy},
    {"\x80\x04", "a pickle, which could run code and is never opened", kSaveAsNumpy},
    {"\x80\x05", "a pickle, which could run code and is never opened", kSaveAsNumpy},
    {"\x28\xB5\x2F\xFD", "packed with zstd", kUnpackFirst},
    {"\xFD"
     "7zXZ",
     "packed with xz", kUnpackFirst},
    {"BZh91AY", "packed with bzip2", kUnpackFirst},
    {"\x1F\x8B", "packed with gzip twice", kUnpackFirst},
}};

// The start of the text as single bytes, less spaces and line ends. Other scripts become 0x7F.
std::string VisibleStart(std::string_view start) {
  const Encoding encoding = Encoding::Of(start);
  std::string visible;
  for (size_t at = encoding.mark_bytes; at + encoding.unit_bytes <= start.size();
       at += encoding.unit_bytes) {
    const auto letter = static_cast<char>(std::min<char32_t>(encoding.UnitAt(&start[at]), 0x7F));
    if (" \t\r\n"sv.find(letter) == std::string_view::npos) visible += letter;
  }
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

FileFormat DetectFormat(ByteSource& source) {
  constexpr size_t kLookedAt = 4096;
  const std::string_view start = source.Peek(kLookedAt);
  if (start.starts_with(kNpyMagic) || start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) {
    return FileFormat::kArrays;
  }
  for (const auto& [magic, what, remedy] : kForeignFormats) {
    if (start.starts_with(magic)) {
      throw Error(fmt::format("{} is {}.", source.name(), what), std::string(remedy));
    }
  }
  const std::string visible = VisibleStart(start);
  if (visible.empty() && start.size() < kLookedAt) {
    throw Error(fmt::format("{} is empty.", source.name()));
  }
  // Text may hold colour codes and the odd NUL. In random bytes one in nine is another control.
  const size_t controls =
      std::ranges::count_if(visible, [](char letter) { return letter < ' ' && letter != '\x1B'; });
  if (controls > 4 && controls > visible.size() / 16) {
    throw Error(fmt::format("{} holds binary data of no known format.", source.name()),
                "The formats are CSV, TSV, JSON, JSON Lines, NPY and NPZ, each plain or gzip.");
  }
  return BeginsAsJson(VisibleStart(AfterCommentLines(start))) ? FileFormat::kJson
                                                              : FileFormat::kTable;
}

}  // namespace neural::io
