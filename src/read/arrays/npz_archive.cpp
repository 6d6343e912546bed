#include "read/arrays/npz_archive.h"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/bytes/zip_archive.h"

namespace neural::io {

std::vector<NpzMember> OpenNpzMembers(ByteSource archive) {
  constexpr std::string_view kEnding = ".npy";
  const std::string name = archive.name();
  ZipArchive zip(
      std::make_shared<const ByteSource>(std::move(archive).WithRandomAccess("an NPZ archive")));
  if (zip.files().size() > kMostArrays) {
    throw Error(
        fmt::format("{} holds over {} files, which is the limit.", name, WithCommas(kMostArrays)));
  }
  std::vector<NpzMember> members;
  for (const ZipArchive::File& file : zip.files()) {
    if (!file.name.ends_with(kEnding)) continue;
    const std::string key = file.name.substr(0, file.name.size() - kEnding.size());
    members.push_back({key, zip.Open(file, fmt::format("{}[{}]", name, key))});
  }
  if (members.empty()) throw Error(fmt::format("{} holds no NumPy arrays.", name));
  return members;
}

}  // namespace neural::io
