#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "read/table/table.h"

namespace neural::io {

// Decides whether 3.386 is three or three thousand, by the columns that are read as numbers and no
// others. Show it those columns with Observe, and then let it Apply what it found to them.
class DecimalMarks {
 public:
  // `given` is that of --decimal, and `usual` that of the table that a model was trained on.
  explicit DecimalMarks(std::optional<char> given, std::optional<char> usual = std::nullopt);

  // Throws Error where the column proves wrong what had to be assumed for earlier rows.
  void Observe(const Table& table, const Column& column);

  // The mark for all columns that were observed of the file of this table, since the last call.
  // Throws Undecided where nothing settles it.
  DecimalMark Decide(const Table& table);

  // The mark that was given, or that all numbers so far agree on.
  std::optional<char> known() const;

 private:
  struct Proof {
    bool point = false;
    bool comma = false;
    DecimalMark mark() const;
  };
  // A number that either mark fits.
  struct OpenNumber {
    std::string place;
    std::string text;
  };
  struct File {
    Proof proof;
    std::optional<OpenNumber> open;
    DecimalMark applied = DecimalMark::kUnknown;  // To such a number.
  };

  DecimalMark Assume(const Table& table, const OpenNumber& open) const;

  DecimalMark given_;
  DecimalMark usual_;
  Proof all_files_;
  std::map<std::string, File> files_;
};

// Throws Error for a letter that is no decimal mark.
DecimalMark AsDecimalMark(std::optional<char> letter);

}  // namespace neural::io
