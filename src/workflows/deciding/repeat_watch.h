#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/text_column.h"

namespace neural::workflows {

// Notices values that occur twice in a column, in memory that does not grow with the rows.
class RepeatWatch {
 public:
  void Add(const TextColumn& column);

  // That the rows may not be independent, if any column repeats.
  std::optional<std::string> Warning();

 private:
  struct Seen {
    // A sample of the values: those whose hash is at most `highest`, which is lowered as rows are
    // added. Equal values have equal hashes, so a repeat stays in or leaves the sample as a pair.
    std::vector<uint64_t> hashes;
    uint64_t highest = UINT64_MAX;
    bool repeats = false;

    void Look();
  };

  std::map<std::string, Seen> columns_;
};

}  // namespace neural::workflows
