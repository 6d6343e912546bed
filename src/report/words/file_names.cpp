#include "report/words/file_names.h"

#include <algorithm>
#include <string_view>

namespace neural::report {

std::vector<std::string> WithoutCommonFolder(std::vector<std::string> paths) {
  if (paths.empty()) return paths;
  std::string_view common = paths.front();
  for (const std::string& path : paths) {
    common = common.substr(0, std::ranges::mismatch(common, path).in1 - common.begin());
  }
  const size_t slash = common.rfind('/');
  if (slash == std::string_view::npos) return paths;
  for (std::string& path : paths) path.erase(0, slash + 1);
  return paths;
}

}  // namespace neural::report
