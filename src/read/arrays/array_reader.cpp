#include "read/arrays/array_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "core/iso_time.h"
#include "core/score_type.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/arrays/npz_archive.h"
#include "read/bytes/encoding.h"
#include "read/bytes/zip_archive.h"
#include "read/table/cell.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

static_assert(std::endian::native == std::endian::little);

// Calls visit(i, item) for each item in `bytes`.
template <typename Item, typename Visit>
void VisitItemsAs(std::string_view bytes, const Visit& visit) {
  for (size_t i = 0; i < bytes.size() / sizeof(Item); ++i) {
    Item item;
    std::memcpy(&item, bytes.data() + i * sizeof(Item), sizeof(Item));
    visit(i, item);
  }
}

// The same, as the one of `Items` whose size the header gives.
template <typename... Items, typename Visit>
void VisitItemsOfSize(size_t size, std::string_view bytes, const Visit& visit) {
  static_cast<void>(((sizeof(Items) == size && (VisitItemsAs<Items>(bytes, visit), true)) || ...));
}

template <typename Visit>
void VisitNumbers(const NpyHeader& header, std::string_view bytes, const Visit& visit) {
  const size_t size = header.item_bytes;
  if (header.kind == NpyHeader::Kind::kSigned) {
    VisitItemsOfSize<int8_t, int16_t, int32_t, int64_t>(size, bytes, visit);
  } else if (header.kind == NpyHeader::Kind::kUnsigned) {
    VisitItemsOfSize<uint8_t, uint16_t, uint32_t, uint64_t>(size, bytes, visit);
  } else if (header.kind == NpyHeader::Kind::kBool) {
    VisitItemsAs<uint8_t>(bytes, [&](size_t i, uint8_t byte) { visit(i, byte != 0); });
  } else if (size == 2) {
    VisitItemsAs<uint16_t>(bytes, [&](size_t i, uint16_t bits) { visit(i, WidenFloat16(bits)); });
  } else {
    VisitItemsOfSize<float, double, long double>(size, bytes, visit);
  }
}

std::string TextOfItem(std::string_view item, const NpyHeader& header) {
  std::string text;
  if (header.kind == NpyHeader::Kind::kTime) {
    VisitItemsAs<int64_t>(item, [&](size_t, int64_t ticks) {
      // The lowest number is NumPy's "not a time".
      const int64_t most = std::numeric_limits<int64_t>::max() / header.seconds;
      if (ticks < -most || ticks > most) return;
      text = IsoTimestamp(ticks * header.seconds, header.per_second);
    });
    return text;
  }
  // NumPy pads text with zeros.
  if (header.kind == NpyHeader::Kind::kBytes) {
    text = item.substr(0, item.find_last_not_of('\0') + 1);
    return IsUtf8(text) ? text : UnreadableWord("bytes that are not UTF-8");
  }
  VisitItemsAs<char32_t>(item, [&text](size_t, char32_t letter) { AppendUtf8(letter, text); });
  return text.erase(text.find_last_not_of('\0') + 1);
}

}  // namespace

ArrayReader::ArrayReader(ByteSource source, std::string key)
    : source_(std::move(source)), key_(std::move(key)), header_(ReadNpyHeader(source_)) {
  if (columns() == 1 || rows() == 0) header_.fortran_order = false;
  if (!header_.fortran_order) return;
  source_ = std::move(source_).WithRandomAccess("an array in Fortran order");
  if (*source_.bytes_left() < rows() * row_bytes()) FailCutOff();
}

bool ArrayReader::is_text() const { return kind() >= NpyHeader::Kind::kBytes; }

ScoreType ArrayReader::score_type() const {
  if (kind() != NpyHeader::Kind::kFloat || header_.item_bytes > 4) return ScoreType::kFloat64;
  return header_.item_bytes == 2 ? ScoreType::kFloat16 : ScoreType::kFloat32;
}

size_t ArrayReader::ReadNumbers(size_t most_rows, std::vector<double>& out) {
  if (is_text()) throw Error(fmt::format("{} holds text where numbers are needed.", name()));
  const size_t count = ReadItems(most_rows);
  out.resize(count * columns());
  VisitNumbers(header_, bytes_, [values = out.data()](size_t i, auto item) {
    values[i] = static_cast<double>(item);
  });
  return count;
}

size_t ArrayReader::ReadLabels(size_t most_rows, std::vector<std::string>& out) {
  const size_t count = ReadItems(most_rows);
  out.resize(count * columns());
  if (is_text()) {
    const size_t size = header_.item_bytes;
    for (size_t i = 0; i < out.size(); ++i) {
      out[i] = TextOfItem(std::string_view(bytes_).substr(i * size, size), header_);
    }
    return count;
  }
  VisitNumbers(header_, bytes_, [&out]<typename Item>(size_t i, Item item) {
    if constexpr (std::is_same_v<Item, bool>) {
      out[i] = item ? "true" : "false";
    } else if constexpr (std::is_integral_v<Item>) {
      out[i] = std::to_string(item);
    } else {
      out[i] = std::isnan(item) ? "" : CanonicalLabel(static_cast<double>(item));
    }
  });
  return count;
}

size_t ArrayReader::ReadItems(size_t most_rows) {
  if (refusal()) throw Error(*refusal());
  const size_t count = std::min(most_rows, rows() - rows_read_);
  const size_t size = count * row_bytes();
  bytes_.clear();
  if (header_.fortran_order) {
    GatherFortranRows(count);
  } else if (source_.Append(size, bytes_) < size) {
    FailCutOff();
  }
  rows_read_ += count;
  // Looking past the end also makes a packed source compare its checksum.
  if (rows_read_ == rows() && !header_.fortran_order && !source_.Peek(1).empty()) {
    throw Error(fmt::format("{} goes on after the {} rows that its header claims.", name(),
                            WithCommas(static_cast<int64_t>(rows()))),
                "If numpy.save wrote to it several times, join the arrays and save them once.");
  }
  if (header_.big_endian && kind() != NpyHeader::Kind::kBytes) {
    const size_t word = kind() == NpyHeader::Kind::kUnicode ? 4 : header_.item_bytes;
    for (size_t at = 0; at < size; at += word) std::reverse(&bytes_[at], &bytes_[at] + word);
  }
  return count;
}

void ArrayReader::GatherFortranRows(size_t count) {
  const size_t item = header_.item_bytes;
  bytes_.resize(count * columns() * item);
  std::string run(count * item, '\0');
  for (size_t stored = 0; stored < columns(); ++stored) {
    // Fortran order stores a row with its first axis running fastest, and we want its last.
    size_t column = 0;
    for (size_t axis = 1, rest = stored; axis < shape().size(); rest /= shape()[axis++]) {
      column = column * shape()[axis] + rest % shape()[axis];
    }
    if (source_.ReadAhead((stored * rows() + rows_read_) * item, run) < run.size()) FailCutOff();
    for (size_t row = 0; row < count; ++row) {
      std::memcpy(&bytes_[(row * columns() + column) * item], &run[row * item], item);
    }
  }
}

void ArrayReader::FailCutOff() const {
  throw Error(fmt::format("{} is cut off: it holds less than the {} rows that its header claims.",
                          name(), WithCommas(static_cast<int64_t>(rows()))),
              "Copy or write the file again.");
}

std::vector<ArrayReader> OpenArrays(ByteSource source) {
  std::vector<ArrayReader> arrays;
  if (!BeginsAsZip(source)) {
    const ArrayReader& only = arrays.emplace_back(std::move(source));
    if (only.refusal()) throw Error(*only.refusal());
    return arrays;
  }
  for (NpzMember& member : OpenNpzMembers(std::move(source))) {
    arrays.emplace_back(std::move(member.bytes), std::move(member.key));
  }
  return arrays;
}

}  // namespace neural::io
