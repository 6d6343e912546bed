#include "read/arrays/npy_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "core/iso_time.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/file_format.h"
#include "read/bytes/input_limits.h"
#include "read/table/cell.h"

namespace neural::io {
namespace {

// NumPy itself refuses headers of a sixth of this.
constexpr size_t kLongestNpyHeader = 65'536;

// The header is a Python dictionary, such as {'descr': '<f4', 'fortran_order': False, 'shape':
// (3,)}.
class NpyDictionary {
 public:
  explicit NpyDictionary(ByteSource& source) : name_(source.name()) {
    if (Take(source, kNpyMagic.size()) != kNpyMagic) Fail("it does not begin as one");
    const int version = static_cast<unsigned char>(Take(source, 2)[0]);
    if (version < 1 || version > 3) Fail(fmt::format("its version, {}, is unknown", version));
    size_t length = 0;
    unsigned shift = 0;
    for (const char byte : Take(source, version == 1 ? 2 : 4)) {
      length |= size_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    if (length > kLongestNpyHeader) Fail("its header is longer than the limit of 64 KiB");
    text_ = Take(source, length);
    std::ranges::replace(text_, '"', '\'');
    std::erase_if(text_,
                  [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); });
  }

  // The text from the key's value on.
  std::string_view From(std::string_view key) const {
    const size_t found = text_.find(fmt::format("'{}':", key));
    if (found == std::string::npos) Fail(fmt::format("its header has no {}", key));
    return std::string_view(text_).substr(found + key.size() + 3);
  }

  [[noreturn]] void Fail(std::string_view cause) const {
    throw Error(fmt::format("{} is no sound NPY file: {}.", name_, cause),
                "Write it again with numpy.save.");
  }

 private:
  std::string Take(ByteSource& source, size_t count) const {
    std::string bytes;
    if (source.Append(count, bytes) < count) Fail("it is cut off in its header");
    return bytes;
  }

  std::string name_;
  std::string text_;
};

// As in M8[ns].
bool ParseNpyTime(std::string_view code, NpyHeader& header) {
  struct Unit {
    std::string_view code;
    int64_t seconds;
    int64_t per_second;
  };
  constexpr auto kUnits = std::to_array<Unit>({{"M8[D]", kSecondsPerDay, 1},
                                               {"M8[h]", 3600, 1},
                                               {"M8[m]", 60, 1},
                                               {"M8[s]", 1, 1},
                                               {"M8[ms]", 1, 1'000},
                                               {"M8[us]", 1, 1'000'000},
                                               {"M8[ns]", 1, 1'000'000'000}});
  const auto* unit = std::ranges::find(kUnits, code, &Unit::code);
  if (unit == kUnits.end()) return false;
  header.kind = NpyHeader::Kind::kTime;
  header.item_bytes = sizeof(int64_t);
  header.seconds = unit->seconds;
  header.per_second = unit->per_second;
  return true;
}

// Throws Error for a type that cannot be read.
void ParseNpyType(std::string_view value, const std::string& name, NpyHeader& header) {
  if (value.starts_with('[')) {
    throw Error(fmt::format("{} holds an array of records.", name),
                "Save each field as an array of its own with numpy.savez, or the table as CSV.");
  }
  value.remove_prefix(std::min<size_t>(1, value.size()));
  const std::string_view type = value.substr(0, value.find('\''));
  const std::string_view code = type.substr(std::min(type.find_first_not_of("<>|="), type.size()));
  if (code.starts_with('O')) {
    throw Error(fmt::format("{} holds an object array. That is a pickle, which could run code and "
                            "is never opened.",
                            name),
                "Save it with a plain dtype, as in numpy.save(FILE, array.astype(str)).");
  }
  header.big_endian = type.starts_with('>');
  if (ParseNpyTime(code, header)) return;
  using Kind = NpyHeader::Kind;
  const size_t kind =
      code.empty() ? std::string_view::npos : std::string_view("biufSU").find(code[0]);
  uint32_t size = 0;
  bool known = kind != std::string_view::npos &&
               std::from_chars(code.begin() + 1, code.end(), size).ptr == code.end();
  header.kind = known ? static_cast<Kind>(kind) : Kind::kFloat;
  header.item_bytes = header.kind == Kind::kUnicode ? size_t{4} * size : size;
  if (header.kind == Kind::kFloat) {
    known = known && (size == 2 || size == 4 || size == 8 || size == sizeof(long double));
  } else if (header.kind < Kind::kFloat) {
    known = known &&
            (size == 1 || (header.kind != Kind::kBool && (size == 2 || size == 4 || size == 8)));
  }
  if (!known || size == 0) {
    throw Error(fmt::format("{} has the dtype {}, which is neither real numbers nor text.", name,
                            Quoted(type)),
                "Convert it, as in numpy.save(FILE, array.astype(\"float32\")).");
  }
}

std::vector<size_t> ParseNpyShape(const NpyDictionary& dictionary) {
  std::string_view rest = dictionary.From("shape");
  if (!rest.starts_with('(')) dictionary.Fail("its shape is no tuple");
  rest.remove_prefix(1);
  std::vector<size_t> shape;
  while (!rest.starts_with(')')) {
    const auto [end, failure] = std::from_chars(rest.begin(), rest.end(), shape.emplace_back());
    if (failure != std::errc()) dictionary.Fail("its shape is not made of counts");
    rest = {end, rest.end()};
    // Python 2 wrote 3L.
    if (rest.starts_with('L')) rest.remove_prefix(1);
    if (rest.starts_with(',')) rest.remove_prefix(1);
  }
  return shape;
}

}  // namespace

NpyHeader ReadNpyHeader(ByteSource& source) {
  const NpyDictionary dictionary(source);
  NpyHeader header;
  const std::string_view type = dictionary.From("descr");
  try {
    ParseNpyType(type, source.name(), header);
  } catch (const Error& refusal) {
    header.refusal = refusal;
  }
  const std::string_view order = dictionary.From("fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) dictionary.Fail("its order is unknown");
  header.shape = ParseNpyShape(dictionary);

  const std::string shape = fmt::format("({})", fmt::join(header.shape, ", "));
  if (!header.shape.empty()) header.rows = header.shape.front();
  if (header.refusal) return header;
  for (size_t i = 0; i < std::max<size_t>(1, header.shape.size()); ++i) {
    const size_t extent = i == 0 ? 1 : header.shape[i];
    if (extent == 0)
      throw Error(fmt::format("{}: rows of shape {} are empty.", source.name(), shape));
    if (extent > kLongestRow / header.item_bytes / header.columns) {
      throw Error(fmt::format("{}: a row of shape {} is longer than {} MiB, which is the limit.",
                              source.name(), shape, kLongestRow / kMebibyte),
                  "The first dimension must count the rows.");
    }
    header.columns *= extent;
  }
  const std::optional<uint64_t> left = source.bytes_left();
  if (header.rows > left.value_or(uint64_t{1} << 62U) / (header.columns * header.item_bytes)) {
    throw Error(fmt::format("{} is cut off: its header claims the shape {}, which is more than it "
                            "holds.",
                            source.name(), shape),
                "Copy or write the file again.");
  }
  return header;
}

}  // namespace neural::io
