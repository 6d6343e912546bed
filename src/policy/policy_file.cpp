#include <fmt/format.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/enum_names.h"
#include "core/hash.h"
#include "core/os/atomic_file.h"
#include "core/stored_json.h"
#include "neural/policy/policy.h"
#include "policy/scores_json.h"

namespace neural::policy {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::string_view kPolicyFormat = "neural-policy";
constexpr size_t kPolicyVersion = 2;
constexpr size_t kMostPolicyBytes = size_t{128} << 20U;
constexpr const char* kGiveAPolicy = "Give a whole policy, as neural threshold --save writes it.";

// In the order of the enumerators.
constexpr std::array<std::string_view, 4> kSplitNames = {"none", "class", "column", "tag"};

// Of the values, so that it survives a tool that indents, sorts keys or writes 1.0 as 1.
uint64_t HashOfJson(const Json& value) {
  if (value.is_number()) return HashPair(1, std::bit_cast<uint64_t>(value.get<double>() + 0.0));
  if (value.is_string()) return HashBytes(value.get_ref<const std::string&>());
  if (!value.is_structured()) return HashBytes(value.dump(), 2);
  uint64_t hash = 0;
  for (const auto& [key, inner] : value.items()) {
    if (key != "checksum") hash += HashBytes(key, HashOfJson(inner));
  }
  return hash;
}

std::string ChecksumOfPolicy(const Json& stored) {
  return fmt::format("{:016x}", HashOfJson(stored));
}

// A raw score may be infinite, which JSON has no number for.
OrderedJson ThresholdJson(std::optional<double> threshold) {
  if (threshold && std::isinf(*threshold)) return *threshold > 0 ? "Infinity" : "-Infinity";
  return OrNull(threshold);
}

std::optional<double> ThresholdAt(const Json& rule, const char* key) {
  if (rule.at(key) == "Infinity") return std::numeric_limits<double>::infinity();
  if (rule.at(key) == "-Infinity") return -std::numeric_limits<double>::infinity();
  return OptionalAt<double>(rule, key);
}

int64_t CountAt(const Json& object, const char* key) {
  return static_cast<int64_t>(AsCount(object.at(key)));
}

template <typename Enum>
Enum EnumAt(const Json& object, const char* key, std::span<const std::string_view> names) {
  return ParseEnum<Enum>(object.at(key).get<std::string>(), names, key);
}

OrderedJson PeriodJson(const std::optional<Period>& period) {
  if (!period) return nullptr;
  return {{"column", period->column}, {"first", period->first}, {"last", period->last}};
}

OrderedJson PromiseJson(const Promise& promise) {
  return {{"goal", promise.goal},
          {"precision", OrNull(promise.precision)},
          {"npv", OrNull(promise.npv)},
          {"recall", OrNull(promise.recall)},
          {"coverage", OrNull(promise.coverage)},
          {"accuracy", OrNull(promise.accuracy)},
          {"level", OrNull(promise.level)},
          {"each", promise.each},
          {"group", OrNull(promise.group)},
          {"group_cap", promise.group_cap},
          {"keys", promise.keys},
          {"distinct_scores", promise.distinct_scores},
          {"group_size", promise.group_size},
          {"skipped_rows", promise.skipped_rows},
          {"period", PeriodJson(promise.period)}};
}

Promise ReadPromise(const Json& stored) {
  Promise promise;
  stored.at("goal").get_to(promise.goal);
  promise.precision = OptionalAt<double>(stored, "precision");
  promise.npv = OptionalAt<double>(stored, "npv");
  promise.recall = OptionalAt<double>(stored, "recall");
  promise.coverage = OptionalAt<double>(stored, "coverage");
  promise.level = OptionalAt<double>(stored, "level");
  stored.at("each").get_to(promise.each);
  promise.group = OptionalAt<std::string>(stored, "group");
  promise.group_cap = CountAt(stored, "group_cap");
  promise.accuracy = OptionalAt<double>(stored, "accuracy");
  stored.at("keys").get_to(promise.keys);
  stored.at("distinct_scores").get_to(promise.distinct_scores);
  stored.at("group_size").get_to(promise.group_size);
  promise.skipped_rows = CountAt(stored, "skipped_rows");
  if (const Json& period = stored.at("period"); !period.is_null()) {
    promise.period = {period.at("column").get<std::string>(), period.at("first").get<std::string>(),
                      period.at("last").get<std::string>()};
  }
  return promise;
}

OrderedJson RuleJson(const Rule& rule) {
  return {{"name", rule.name},
          {"accept_from", ThresholdJson(rule.accept_from)},
          {"reject_up_to", ThresholdJson(rule.reject_up_to)},
          {"reject_below", ThresholdJson(rule.reject_below)},
          {"rows", rule.rows},
          {"accepted", rule.accepted},
          {"wrongly_accepted", rule.wrongly_accepted},
          {"rejected", rule.rejected},
          {"wrongly_rejected", rule.wrongly_rejected},
          {"unusual", rule.unusual}};
}

Rule ReadRule(const Json& stored) {
  Rule rule{.accept_from = ThresholdAt(stored, "accept_from"),
            .reject_up_to = ThresholdAt(stored, "reject_up_to"),
            .reject_below = ThresholdAt(stored, "reject_below"),
            .rows = CountAt(stored, "rows"),
            .accepted = CountAt(stored, "accepted"),
            .wrongly_accepted = CountAt(stored, "wrongly_accepted"),
            .rejected = CountAt(stored, "rejected"),
            .wrongly_rejected = CountAt(stored, "wrongly_rejected"),
            .unusual = CountAt(stored, "unusual")};
  stored.at("name").get_to(rule.name);
  return rule;
}

OrderedJson ProvenanceJson(const Provenance& provenance) {
  // A path need not be UTF-8, and is only there to be read by a person.
  const std::string files =
      Json(provenance.files).dump(-1, ' ', false, Json::error_handler_t::replace);
  return {{"made_at", provenance.made_at},
          {"files", OrderedJson::parse(files)},
          {"model", provenance.model}};
}

Provenance ReadProvenance(const Json& stored) {
  return {stored.at("made_at").get<std::string>(),
          stored.at("files").get<std::vector<std::string>>(),
          stored.at("model").get<std::string>()};
}

// Adds the keys that version 1 lacks.
Json InNewestVersion(Json stored) {
  if (stored.at("format_version") != 1) return stored;
  stored.update({{"gated", false}, {"defers", false}, {"provenance", ProvenanceJson({})}});
  stored.at("promise").update({{"accuracy", nullptr},
                               {"keys", Json::array()},
                               {"distinct_scores", false},
                               {"group_size", 1},
                               {"skipped_rows", 0U},
                               {"period", nullptr}});
  for (Json& rule : stored.at("rules")) rule["unusual"] = 0U;
  return stored;
}

void CheckPolicyHeader(const Json& stored) {
  if (!stored.is_object() || stored.value("format", Json()) != kPolicyFormat) {
    throw Error("this is JSON, but not a policy of neural.", kGiveAPolicy, "save");
  }
  const size_t version = AsCount(stored.at("format_version"));
  if (version == 0) throw Damaged("its format version is 0");
  if (version > kPolicyVersion) {
    throw Error(
        fmt::format("the policy has format version {}, newer than the {} that is read here.",
                    version, kPolicyVersion),
        "Update neural.");
  }
  if (stored.contains("checksum") && stored.at("checksum") != ChecksumOfPolicy(stored)) {
    throw Error("the policy is damaged or was edited: its checksum does not fit its content.",
                "Save it again. To use an edited one, which promises nothing, delete its "
                "\"checksum\" and set its \"level\" to null.");
  }
}

}  // namespace

std::string SerializePolicy(const Policy& policy) {
  policy.Check();
  OrderedJson stored = {{"format", kPolicyFormat},
                        {"format_version", kPolicyVersion},
                        {"promise", PromiseJson(policy.promise)},
                        {"scores", ScoresJson(policy.scores)},
                        {"calibration", nullptr},
                        {"positive", OrNull(policy.positive)},
                        {"split", kSplitNames.at(static_cast<size_t>(policy.split))},
                        {"by", policy.split == Split::kColumn ? Json(policy.by) : Json()},
                        {"plain_sample", policy.plain_sample},
                        {"gated", policy.gated},
                        {"defers", policy.defers},
                        {"rules", OrderedJson::array()},
                        {"provenance", ProvenanceJson(policy.provenance)}};
  if (const auto& calibration = policy.calibration) {
    stored["calibration"] = {{"temperature", calibration->temperature},
                             {"bias", calibration->bias}};
  }
  for (const Rule& rule : policy.rules) stored["rules"].push_back(RuleJson(rule));
  // By way of the text, so that what could not be read back is refused now.
  stored["checksum"] = ChecksumOfPolicy(Json::parse(DumpJson(stored)));
  return stored.dump(2) + '\n';
}

Policy DeserializePolicy(std::string_view text) {
  const size_t start = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (start == std::string_view::npos) throw Error("the file is empty.", kGiveAPolicy, "save");
  if (text[start] != '{')
    throw Error("this is not a policy: it is no JSON object.", kGiveAPolicy, "save");
  Policy policy;
  ReadJson(text, "policy", [&policy](const Json& written) {
    CheckPolicyHeader(written);
    const Json stored = InNewestVersion(written);
    policy.promise = ReadPromise(stored.at("promise"));
    policy.scores = ReadScores(stored.at("scores"));
    if (const Json& calibration = stored.at("calibration"); !calibration.is_null()) {
      calibration.at("bias").get_to(policy.calibration.emplace().bias);
      calibration.at("temperature").get_to(policy.calibration->temperature);
    }
    policy.positive = OptionalAt<std::string>(stored, "positive");
    policy.split = EnumAt<Split>(stored, "split", kSplitNames);
    policy.by = OptionalAt<std::string>(stored, "by").value_or("");
    stored.at("plain_sample").get_to(policy.plain_sample);
    stored.at("gated").get_to(policy.gated);
    stored.at("defers").get_to(policy.defers);
    policy.provenance = ReadProvenance(stored.at("provenance"));
    for (const Json& rule : ArrayAt(stored, "rules")) policy.rules.push_back(ReadRule(rule));
    // So a threshold is set by hand, and the counts are then those of another.
    if (stored.contains("checksum") || policy.promise.level) return;
    for (Rule& rule : policy.rules) {
      rule.accepted = rule.wrongly_accepted = rule.rejected = rule.wrongly_rejected = 0;
    }
  });
  policy.Check();
  return policy;
}

void SavePolicy(const Policy& policy, const std::string& path) {
  WriteFileAtomically(path, SerializePolicy(policy));
}

Policy LoadPolicy(const std::string& path) {
  return NamingFile(path, kGiveAPolicy, [&path] {
    std::ifstream file(path, std::ios::binary);
    std::string text;
    std::array<char, 1 << 16> piece;
    while (file && text.size() <= kMostPolicyBytes) {
      file.read(piece.data(), piece.size());
      text.append(piece.data(), file.gcount());
    }
    if (file) throw Error("this is not a policy: it has over 128 MiB.");
    if (!file.eof()) throw Error(fmt::format("cannot read: {}.", std::strerror(errno)));
    return DeserializePolicy(text);
  });
}

}  // namespace neural::policy
