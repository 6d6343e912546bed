#include "read/files/table_files.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

void AddConstantColumns(const PartFile& part, Table& table) {
  for (const auto& [name, value] : part.constants) {
    auto found = std::ranges::find(table.columns, name, &Column::name);
    if (found == table.columns.end()) found = table.columns.emplace(found);
    found->name = name;
    while (found->rows() < table.rows()) found->AddWord(value);
  }
}

}  // namespace

TableFiles::TableFiles(const std::vector<std::string>& paths, SourceOptions options, Memory memory,
                       bool may_be_empty, Opener open)
    : options_(std::move(options)),
      memory_(memory),
      may_be_empty_(may_be_empty),
      open_(std::move(open)) {
  for (const std::string& path : paths) {
    for (PartFile& part : ListPartFiles(path, options_.progress)) parts_.push_back(std::move(part));
  }
}

std::span<Table> TableFiles::Next(ThreadPool& pool, const ColumnChoice& choice) {
  for (; part_ < parts_.size(); ++part_, current_.reset()) {
    const PartFile& part = parts_[part_];
    if (!current_) {
      ByteSource bytes = ByteSource::Open(part.path, memory_);
      if ((part.is_in_folder || may_be_empty_) && bytes.Peek(1).empty()) {
        if (!part.is_in_folder) options_.progress.Note(bytes.name() + " is empty.");
        continue;
      }
      SourceOptions options = options_;
      if (!options.has_header && part.is_in_folder && parts_lack_header_)
        options.has_header = false;
      current_ = open_(std::move(bytes), options);
    }
    const std::span<Table> tables = current_->Next(pool, choice);
    if (tables.empty()) continue;
    // A part of one row could otherwise pass for a header.
    parts_lack_header_ = part.is_in_folder && !tables.front().has_names;
    for (Table& table : tables) AddConstantColumns(part, table);
    return tables;
  }
  return {};
}

double TableFiles::share() const {
  if (!current_) return part_ == 0 ? 0 : 1;
  const double share = current_->share();
  return share < 0 ? share
                   : (static_cast<double>(part_) + share) / static_cast<double>(parts_.size());
}

std::string NameOfInput(const std::vector<std::string>& paths) {
  if (paths.size() != 1) return "the input";
  return paths.front() == "-" ? "standard input" : Printable(paths.front());
}

void RefuseStandardInputTwice(std::vector<std::string> paths,
                              const std::optional<std::string>& other) {
  if (other) paths.push_back(*other);
  if (std::ranges::count(paths, "-") > 1) {
    throw Error("standard input can be read only once.", "Give the other input as a file.");
  }
}

}  // namespace neural::io
