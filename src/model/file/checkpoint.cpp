#include "model/file/checkpoint.h"

#include <array>
#include <utility>

#include "core/stored_json.h"
#include "model/file/stored_file.h"

namespace neural::formats {
namespace {

constexpr FileKind kCheckpointKind = {"checkpoint", 3};

constexpr auto kColumnRules = std::to_array<std::pair<const char*, bool data::ColumnRules::*>>({
    {"reads_times", &data::ColumnRules::reads_times},
    {"reads_periods", &data::ColumnRules::reads_periods},
    {"tames_outliers", &data::ColumnRules::tames_outliers},
    {"merges_spellings", &data::ColumnRules::merges_spellings},
    {"reads_words_as_gaps", &data::ColumnRules::reads_words_as_gaps},
    {"finds_free_text", &data::ColumnRules::finds_free_text},
    {"leaves_out_ids", &data::ColumnRules::leaves_out_ids},
    {"refuses_hindsight", &data::ColumnRules::refuses_hindsight},
    {"tames_long_tails", &data::ColumnRules::tames_long_tails},
});

// Versions 1 and 2 list no rules. The release that brought the first two added a setting with them.
data::ColumnRules ReadColumnRules(const Json& stored) {
  data::ColumnRules rules;
  for (const auto& [name, rule] : kColumnRules) {
    rules.*rule = stored.contains("columns") && stored.at("columns").value(name, false);
  }
  if (stored.at("settings").contains("encodings of the columns")) {
    rules.reads_times = rules.tames_outliers = true;
  }
  return rules;
}

}  // namespace

std::string SerializeCheckpoint(const RunRecord& record,
                                std::span<const nn::NamedMatrix<float>> state) {
  StoredFileWriter file;
  for (const auto& [name, values] : state) file.Add(name, values);
  Json description = {
      {"settings", record.settings}, {"simd", record.simd}, {"epochs", record.epochs}};
  for (const auto& [name, rule] : kColumnRules) description["columns"][name] = record.columns.*rule;
  return file.Finish(kCheckpointKind, DumpJson(description));
}

CheckpointReader::CheckpointReader(std::string_view bytes) : file_(bytes) {
  ReadJson(DescriptionOf(file_, kCheckpointKind), "description", [this](const Json& stored) {
    stored.at("settings").get_to(record_.settings);
    stored.at("simd").get_to(record_.simd);
    stored.at("epochs").get_to(record_.epochs);
    record_.columns = ReadColumnRules(stored);
  });
}

void CheckpointReader::Restore(std::span<const nn::NamedMatrix<float>> state) const {
  for (const auto& [name, values] : state) ReadMatrix(file_, name, values);
  CheckChecksum(file_);
}

}  // namespace neural::formats
