#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflows/output/output_kinds.h"

namespace neural::workflows {

// Every output of a job is checked here before the work begins, so that no file is lost. The rules
// are those of docs/files.md.
class OutputGuard {
 public:
  // `inputs` are all the files and folders that the job reads; empty names are ignored.
  OutputGuard(std::vector<std::string> inputs, bool overwrite);

  // Throws Error if `path` is an input, a part of an input folder or an output that was checked
  // before, or if its name says another format. Unless `overwrite`, it also throws if a file is
  // there that is not of this kind, or that someone has added to. No path is no output.
  void Check(const std::optional<std::string>& path, const OutputKind& kind);

  // Throws Error, unless `overwrite`, for an objection that shows only once the output is known.
  void Object(const std::string& path, const std::string& objection) const;

 private:
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  bool overwrite_;
};

// Whether writing to `path` would replace content: it is no pipe, device or empty file.
bool HoldsContent(const std::string& path);

}  // namespace neural::workflows
