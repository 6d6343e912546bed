#include "neural/formats/model_file.h"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>
#include <utility>

#include "core/hash.h"
#include "core/os/atomic_file.h"
#include "model/columns/number.h"
#include "model/encoders/stored_embeddings.h"
#include "model/file/stored_file.h"
#include "model/kinds.h"
#include "model/stored/old_models.h"
#include "model/stored/policy_json.h"

namespace neural::formats {
namespace {

constexpr FileKind kModelKind = {"model", 3};

constexpr const char* kPrefixOfEmbedding = "embedding.";

std::string PrefixOfColumn(size_t index) { return fmt::format("column{}.", index + 1); }

// As text, because many JSON readers round numbers past 2^53.
std::string Hexadecimal(uint64_t hash) { return fmt::format("{:016x}", hash); }

uint64_t ReadHexadecimal(const Json& stored) {
  const auto digits = stored.get<std::string>();
  const char* end = digits.data() + digits.size();
  uint64_t hash = 0;
  if (std::from_chars(digits.data(), end, hash, 16).ptr != end) {
    throw Damaged("a fingerprint of its rows is not hexadecimal");
  }
  return hash;
}

Json InputJson(const data::Encoder& encoder, StoredFileWriter& file) {
  Json columns = Json::array();
  for (const data::InputColumn& column : encoder.columns()) {
    Json stored = data::StoreColumn(*column.kind, {file, PrefixOfColumn(columns.size())});
    stored["name"] = column.name;
    columns.push_back(std::move(stored));
  }
  Json stored = {{"columns", std::move(columns)}, {"gate", encoder.has_gate()}};
  if (const auto range = encoder.pixel_range())
    stored["pixel_range"] = {range->black, range->white};
  if (encoder.embedding_width() > 0) {
    stored["encoder"] = data::StoreEmbeddings(encoder, {file, kPrefixOfEmbedding});
  }
  if (const auto& form = encoder.array_form()) {
    stored["array"] = {{"sides", form->sides},
                       {"lowest", form->lowest},
                       {"highest", form->highest},
                       {"blank_is_unusual", form->blank_is_unusual}};
  }
  return stored;
}

data::Encoder ReadInput(const Json& stored, const SafetensorsReader& file, size_t file_bytes) {
  std::vector<data::InputColumn> columns;
  for (const Json& column : ArrayAt(stored, "columns")) {
    columns.emplace_back(
        column.at("name").get<std::string>(),
        data::LoadColumn(column, {file, PrefixOfColumn(columns.size()), file_bytes}));
  }
  if (stored.contains("encoder")) {
    data::LoadEmbeddings(stored.at("encoder"), {file, kPrefixOfEmbedding, file_bytes}, columns);
  }
  data::Encoder encoder(std::move(columns));
  encoder.set_gate(stored.at("gate").get<bool>());
  if (stored.contains("pixel_range")) {
    const Json& ends = ArrayAt(stored, "pixel_range");
    const data::PixelRange range{data::AsFloat(ends.at(0)), data::AsFloat(ends.at(1))};
    if (!(range.black < range.white)) throw Damaged("its range of pixels is empty");
    encoder.set_pixel_range(range);
  }
  if (!stored.contains("array")) return encoder;
  const Json& array = stored.at("array");
  data::ArrayForm form{.lowest = data::AsFloat(array.at("lowest")),
                       .highest = data::AsFloat(array.at("highest")),
                       .blank_is_unusual = array.value("blank_is_unusual", false)};
  double values = 1;
  for (const Json& side : ArrayAt(array, "sides")) {
    values *= static_cast<double>(form.sides.emplace_back(AsCount(side)));
  }
  if (values != static_cast<double>(encoder.inputs()))
    throw Damaged("its array does not fit its columns");
  encoder.set_array_form(std::move(form));
  return encoder;
}

// All that decides the model's probabilities, and which rows it calls unusual.
Json AnsweringParts(const nn::Classifier& classifier, StoredFileWriter& file) {
  Json scorer = classifier.scorer().Store({file, ""});
  scorer["kind"] = classifier.scorer().name();
  return {{"classes", classifier.classes()},
          {"input", InputJson(classifier.encoder(), file)},
          {"scorer", std::move(scorer)},
          {"temperature", classifier.temperature()}};
}

Json OriginJson(const nn::Origin& origin) {
  Json stored = {{"label_column", origin.label_column},
                 {"table_width", origin.table_width},
                 {"holdout_rows", origin.holdout_rows},
                 {"holdout_fingerprint", Hexadecimal(origin.holdout_fingerprint)},
                 {"test_rows", origin.test_rows},
                 {"test_fingerprint", Hexadecimal(origin.test_fingerprint)}};
  if (origin.decimal_mark) stored["decimal_mark"] = std::string(1, *origin.decimal_mark);
  if (origin.has_numbered_labels) stored["numbered_labels"] = true;
  return stored;
}

nn::Origin ReadOrigin(const Json& stored) {
  nn::Origin origin{.label_column = stored.at("label_column").get<std::string>(),
                    .table_width = AsCount(stored.at("table_width")),
                    .holdout_rows = static_cast<int64_t>(AsCount(stored.at("holdout_rows")))};
  origin.has_numbered_labels = stored.value("numbered_labels", false);
  if (stored.contains("decimal_mark")) {
    const auto mark = stored.at("decimal_mark").get<std::string>();
    if (mark != "." && mark != ",")
      throw Damaged("its decimal mark is neither a point nor a comma");
    origin.decimal_mark = mark.front();
  }
  origin.holdout_fingerprint = ReadHexadecimal(stored.at("holdout_fingerprint"));
  if (stored.contains("test_rows")) {
    origin.test_rows = static_cast<int64_t>(AsCount(stored.at("test_rows")));
    origin.test_fingerprint = ReadHexadecimal(stored.at("test_fingerprint"));
  }
  return origin;
}

}  // namespace

std::string SerializeModel(const nn::Classifier& classifier) {
  StoredFileWriter file;
  Json description = AnsweringParts(classifier, file);
  description["policy"] = PolicyJson(classifier.policy());
  description["origin"] = OriginJson(classifier.origin());
  return file.Finish(kModelKind, DumpJson(description));
}

nn::Classifier DeserializeModel(std::string_view bytes) {
  const SafetensorsReader file(bytes);
  std::optional<nn::Classifier> classifier;
  ReadJson(DescriptionOf(file, kModelKind), "description", [&](const Json& as_written) {
    const Json stored = InNewestForm(as_written);
    data::Encoder encoder = ReadInput(stored.at("input"), file, bytes.size());
    auto classes = stored.at("classes").get<std::vector<std::string>>();
    auto scorer =
        nn::LoadScorer(stored.at("scorer"), {file, "", bytes.size()}, encoder, classes.size());
    classifier.emplace(std::move(encoder), std::move(scorer), std::move(classes));
    classifier->set_temperature(stored.at("temperature").get<double>());
    classifier->set_policy(ReadPolicy(stored, classifier->classes()));
    classifier->set_origin(ReadOrigin(stored.at("origin")));
  });
  CheckChecksum(file);
  return *std::move(classifier);
}

std::string ModelFingerprint(const nn::Classifier& classifier) {
  StoredFileWriter file;
  const std::string description = DumpJson(AnsweringParts(classifier, file));
  return Hexadecimal(HashBytes(file.Finish(kModelKind, description)));
}

void SaveModel(const nn::Classifier& classifier, const std::string& path) {
  WriteFileAtomically(path, SerializeModel(classifier));
}

nn::Classifier LoadModel(const std::string& path) {
  const std::filesystem::path inside = std::filesystem::path(path) / "model.safetensors";
  if (std::error_code unknown; std::filesystem::exists(inside, unknown)) {
    throw Error(Printable(path) + ": this is a folder.",
                "Give the model's file, " + Printable(inside.string()) + ".");
  }
  return NamingFile(path, "Give a whole model.safetensors, as neural train writes it.",
                    [&path] { return DeserializeModel(ReadStoredBytes(path)); });
}

}  // namespace neural::formats
