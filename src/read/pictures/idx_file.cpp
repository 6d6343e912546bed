#include "read/pictures/idx_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/os/machine.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

constexpr const char* kFetchIdxAgain = "The file is cut off or damaged: fetch or write it again.";

// An IDX file is two zero bytes, a type's code, a count of dimensions, each dimension's size in
// four bytes, and then the values. All numbers are big-endian.
struct IdxType {
  uint8_t code;
  const char* name;
  size_t bytes;
  bool is_integer;
};

constexpr uint8_t kIdxUnsignedByte = 0x08;
constexpr std::array<IdxType, 6> kIdxTypes = {{{kIdxUnsignedByte, "uint8", 1, true},
                                               {0x09, "int8", 1, true},
                                               {0x0B, "int16", 2, true},
                                               {0x0C, "int32", 4, true},
                                               {0x0D, "float32", 4, false},
                                               {0x0E, "float64", 8, false}}};

struct IdxHeader {
  IdxType type;
  std::vector<size_t> shape;

  std::string Describe() const {
    return fmt::format("{} values of shape ({})", type.name, fmt::join(shape, ", "));
  }
};

size_t ReadIdxBytes(ByteSource& source, std::span<uint8_t> out) {
  return source.Read({reinterpret_cast<char*>(out.data()), out.size()});
}

int64_t IdxInteger(std::span<const uint8_t> bytes, bool is_signed) {
  int64_t value = is_signed && bytes.front() >= 0x80 ? -1 : 0;
  for (const uint8_t byte : bytes) value = value * 256 + byte;
  return value;
}

IdxHeader ReadIdxHeader(ByteSource& source) {
  const auto read_word = [&source] {
    std::array<uint8_t, 4> word{};
    if (ReadIdxBytes(source, word) < word.size()) {
      throw Error(fmt::format("{}: the file ends inside its IDX header.", source.name()),
                  kFetchIdxAgain);
    }
    return word;
  };
  const std::array<uint8_t, 4> magic = read_word();
  const auto* type = std::ranges::find(kIdxTypes, magic[2], &IdxType::code);
  if (magic[0] != 0 || magic[1] != 0 || type == kIdxTypes.end() || magic[3] == 0) {
    throw Error(fmt::format("{}: not an IDX file; it begins with the bytes {:02x}.", source.name(),
                            fmt::join(magic, " ")),
                "IDX images begin with 00 00 08 03, and labels with 00 00 08 01.");
  }
  IdxHeader header{*type, std::vector<size_t>(magic[3])};
  for (size_t& size : header.shape) size = IdxInteger(read_word(), /*is_signed=*/false);
  return header;
}

// The header may claim anything, so memory grows only as bytes arrive.
std::vector<uint8_t> ReadIdxValues(ByteSource& source, const IdxHeader& header, uint64_t claimed) {
  const auto refuse_short = [&](uint64_t held) {
    return Error(
        fmt::format("{}: the header claims {}, or {} bytes, but the file holds only {}.",
                    source.name(), header.Describe(), WithCommas(claimed), WithCommas(held)),
        kFetchIdxAgain);
  };
  const std::optional<uint64_t> left = source.bytes_left();
  if (left && *left < claimed) throw refuse_short(*left);

  std::vector<uint8_t> values;
  // Doubling up to exactly the claim never holds more than the claim, even during a copy.
  int halvings = 0;
  while (!left && claimed >> halvings > kMebibyte) ++halvings;
  for (; halvings >= 0; --halvings) {
    const size_t held = values.size();
    values.reserve(claimed >> halvings);
    // Training reads the images in random order, and would miss the TLB for each.
    PreferHugePages(values.data(), values.capacity());
    values.resize(claimed >> halvings);
    const size_t read = ReadIdxBytes(source, std::span(values).subspan(held));
    if (held + read < values.size()) throw refuse_short(held + read);
  }
  if (!source.Peek(1).empty()) {
    throw Error(fmt::format("{}: the file goes on after the {} that its header claims.",
                            source.name(), header.Describe()),
                "Mend the sizes in the header, or fetch the file again.");
  }
  return values;
}

// Rows of plain features count as images one pixel high, and a last dimension of 1 as grey.
data::ImageShape IdxImageShape(const ByteSource& source, const IdxHeader& header) {
  std::vector<size_t> sides(header.shape.begin() + 1, header.shape.end());
  if (sides.size() == 1) sides.insert(sides.begin(), 1);
  if (sides.size() == 3 && sides.back() == 1) sides.pop_back();
  if (header.type.code != kIdxUnsignedByte || sides.size() != 2) {
    throw Error(fmt::format("{}: holds {}, not grey images.", source.name(), header.Describe()),
                "Images are uint8 of shape (count, height, width). Check that images and labels "
                "are not swapped; save other data as NumPy arrays.");
  }
  if (header.shape.front() == 0 || sides[0] * sides[1] == 0) {
    throw Error(fmt::format("{}: holds no pixels: {}.", source.name(), header.Describe()));
  }
  if (sides[0] * sides[1] > kLongestRow) {
    throw Error(fmt::format("{}: the header claims images of {} x {} pixels, over the limit of {}.",
                            source.name(), sides[0], sides[1], WithCommas(kLongestRow)),
                kFetchIdxAgain);
  }
  return {sides[0], sides[1]};
}

std::vector<int32_t> ReadIdxLabels(ByteSource& source, const IdxHeader& header,
                                   size_t known_classes) {
  const size_t width = header.type.bytes;
  const std::vector<uint8_t> bytes = ReadIdxValues(source, header, header.shape.front() * width);
  const size_t classes = known_classes > 0 ? known_classes : kMostClasses;
  std::vector<int32_t> labels(header.shape.front());
  for (size_t row = 0; row < labels.size(); ++row) {
    const int64_t label = IdxInteger(std::span(bytes).subspan(row * width, width),
                                     header.type.code != kIdxUnsignedByte);
    if (label < 0 || std::cmp_greater_equal(label, classes)) {
      throw Error(
          fmt::format("{}: image {} has the label {}, but {} from 0 to {}.", source.name(), row + 1,
                      label, known_classes > 0 ? "the training labels run" : "labels must be",
                      classes - 1),
          "Check that the files belong to one data set.");
    }
    labels[row] = static_cast<int32_t>(label);
  }
  return labels;
}

}  // namespace

data::Dataset ReadIdxPair(ByteSource images, ByteSource labels, size_t known_classes) {
  const IdxHeader image_header = ReadIdxHeader(images);
  const data::ImageShape shape = IdxImageShape(images, image_header);
  const size_t rows = image_header.shape.front();
  std::vector<uint8_t> pixels =
      ReadIdxValues(images, image_header, rows * shape.height * shape.width);

  const IdxHeader label_header = ReadIdxHeader(labels);
  const bool one_column = std::all_of(label_header.shape.begin() + 1, label_header.shape.end(),
                                      [](size_t size) { return size == 1; });
  if (!label_header.type.is_integer || !one_column) {
    throw Error(fmt::format("{}: holds {}, not labels.", labels.name(), label_header.Describe()),
                "Labels are one integer an image. Check that images and labels are not swapped.");
  }
  if (label_header.shape.front() != rows) {
    throw Error(
        fmt::format("{} has {} images, but {} has {} labels.", images.name(), WithCommas(rows),
                    labels.name(), WithCommas(label_header.shape.front())),
        "Check that the files belong to one data set.");
  }
  std::vector<int32_t> values = ReadIdxLabels(labels, label_header, known_classes);
  const size_t classes = std::max<size_t>(known_classes, std::ranges::max(values) + 1);
  return {std::move(pixels), shape, std::move(values), classes};
}

}  // namespace neural::io
