#include "model/text/text_column.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>
#include <utility>

#include "core/stored_json.h"
#include "core/text.h"
#include "model/file/stored_file.h"
#include "text/familiarity.h"
#include "text/members.h"
#include "text/ngram_weigher.h"

namespace neural::data {
namespace {

// A file holds floats alone, so a key is stored as its four 16-bit digits, the lowest first.
constexpr size_t kDigitsOfKey = 4;
constexpr unsigned kBitsOfDigit = 16;

// For the n-grams and their weights. With the rest a model file stays under 100 MB.
constexpr size_t kMostNgramBytes = 90'000'000;

// Beside other columns, an empty text is usual if one training row in so many had one.
constexpr size_t kRowsForEachEmptyText = 100;

size_t MostNgrams(size_t classes) {
  const size_t floats = text::Members::WeightsOfFeature(classes) + kDigitsOfKey + 1;
  return std::min(text::kMostNgrams, kMostNgramBytes / (floats * sizeof(float)));
}

// Each text of the training rows once, so that a form letter does not make its words common.
std::vector<std::string_view> DistinctTexts(const Fitting& fitting, size_t column) {
  const std::vector<std::string>& all = fitting.table.columns[column].texts;
  const MatrixView<const float> values = fitting.table.rows.values();
  std::vector<bool> is_taken(all.size());
  std::vector<std::string_view> texts;
  for (const size_t row : fitting.training) {
    if (std::isnan(values(row, column))) continue;
    const auto index = static_cast<size_t>(values(row, column));
    if (!is_taken[index]) texts.emplace_back(all[index]);
    is_taken[index] = true;
  }
  return texts;
}

bool IsOftenEmpty(const Fitting& fitting, size_t column) {
  const std::vector<std::string>& all = fitting.table.columns[column].texts;
  const MatrixView<const float> values = fitting.table.rows.values();
  const size_t empty = std::ranges::count_if(fitting.training, [&](size_t row) {
    const float value = values(row, column);
    return std::isnan(value) || text::SaysNothing(all[static_cast<size_t>(value)]);
  });
  return empty * kRowsForEachEmptyText >= fitting.training.size();
}

void NoteLongTexts(const RawColumn& column, const Progress& progress) {
  const auto is_long = [](const std::string& text) { return text.size() > text::kLongestText; };
  if (const auto count = std::ranges::count_if(column.texts, is_long); count > 0) {
    progress.Note(fmt::format(
        "In column {}, {} {} cut: only the first {} bytes of a text are read.", Quoted(column.name),
        WithCommas(count), count == 1 ? "text is" : "texts are", WithCommas(text::kLongestText)));
  }
}

}  // namespace

FreeTextColumn::FreeTextColumn(text::Vocabulary vocabulary, Gate gate)
    : vocabulary_(std::move(vocabulary)), gate_(gate) {}

std::vector<FeaturePart> FreeTextColumn::parts() const {
  return {{Block::kSparse, vocabulary_.size()}};
}

void FreeTextColumn::Encode(Cells cells, const FeatureWriter& out) const {
  SparseRows& rows = out.Sparse(0);
  text::NgramWeigher weigher(vocabulary_, cells.size());
  for (size_t row = 0; row < cells.size(); ++row) {
    const std::span<const kernels::Term> terms = weigher.Weigh(cells.Text(row));
    const size_t first = rows.indices.size();
    rows.indices.resize(first + terms.size());
    rows.values.resize(first + terms.size());
    std::ranges::transform(terms, rows.indices.data() + first, &kernels::Term::index);
    std::ranges::transform(terms, rows.values.data() + first, &kernels::Term::value);
    rows.EndRow();
  }
}

void FreeTextColumn::FlagUnusual(Cells cells, std::span<uint8_t> flags) const {
  text::FamiliarityJudge judge(vocabulary_, gate_.least_known_share);
  for (size_t row = 0; row < cells.size(); ++row) {
    const text::Familiarity found = judge.Judge(cells.Text(row));
    if (found == text::Familiarity::kStrange ||
        (found == text::Familiarity::kEmpty && !gate_.may_be_empty)) {
      flags[row] = 1;
    }
  }
}

void FreeTextColumn::CountOddities(Cells cells, Oddities& counts) const {
  static_assert(text::kLongestText == 16'384);
  for (size_t row = 0; row < cells.size(); ++row) {
    if (cells.Text(row).size() > text::kLongestText) ++counts["cut after 16,384 bytes"];
  }
}

Json FreeTextColumn::Store(const TensorsOut& tensors) const {
  const size_t count = vocabulary_.size();
  Tensor digits({count, kDigitsOfKey});
  for (size_t i = 0; i < count; ++i) {
    for (size_t digit = 0; digit < kDigitsOfKey; ++digit) {
      digits(i, digit) = static_cast<uint16_t>(vocabulary_.keys()[i] >> (digit * kBitsOfDigit));
    }
  }
  tensors.file.Add(tensors.prefix + "ngrams", std::as_const(digits).view());
  tensors.file.Add(tensors.prefix + "rarities",
                   MatrixView(vocabulary_.rarities().data(), 1, count));
  return {{"ngrams", count},
          {"least_known_share", gate_.least_known_share},
          {"may_be_empty", gate_.may_be_empty}};
}

void FitFreeTextColumns(Fitting& fitting) {
  const std::vector<RawColumn>& columns = fitting.table.columns;
  std::vector<size_t> chosen;
  std::vector<std::vector<std::string_view>> texts;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].is_free_text) continue;
    NoteLongTexts(columns[i], fitting.progress);
    chosen.push_back(i);
    texts.push_back(DistinctTexts(fitting, i));
  }
  if (chosen.empty()) return;
  ThreadPool alone(1);
  std::vector<text::Vocabulary> vocabularies =
      text::CountVocabularies(texts, MostNgrams(fitting.table.classes.size()),
                              fitting.options.pool != nullptr ? *fitting.options.pool : alone);
  for (size_t i = 0; i < chosen.size(); ++i) {
    if (vocabularies[i].size() == 0) {
      throw Error(fmt::format("Column {} has no word in any training row.",
                              Quoted(columns[chosen[i]].name)),
                  "Leave it out with --ignore.", "ignore");
    }
    const FreeTextColumn::Gate gate{text::LeastKnownShare(vocabularies[i], texts[i]),
                                    columns.size() > 1 && IsOftenEmpty(fitting, chosen[i])};
    fitting.kinds[chosen[i]] = std::make_shared<FreeTextColumn>(std::move(vocabularies[i]), gate);
  }
}

ColumnKindPtr LoadFreeTextColumn(const Json& stored, const TensorsIn& tensors) {
  const size_t count = AsCount(stored.at("ngrams"));
  const Tensor rarities = tensors.file.Read(tensors.prefix + "rarities", {count});
  const Tensor digits = tensors.file.Read(tensors.prefix + "ngrams", {count, kDigitsOfKey});
  std::vector<uint64_t> keys(count);
  for (size_t i = 0; i < count; ++i) {
    for (size_t digit = 0; digit < kDigitsOfKey; ++digit) {
      const float value = digits(i, digit);
      if (value < 0 || value >= 1U << kBitsOfDigit) throw Damaged("an n-gram's key is no hash");
      keys[i] |= static_cast<uint64_t>(value) << (digit * kBitsOfDigit);
    }
  }
  return std::make_shared<FreeTextColumn>(
      text::Vocabulary(std::move(keys), {rarities.values().begin(), rarities.values().end()}),
      FreeTextColumn::Gate{stored.at("least_known_share").get<double>(),
                           stored.at("may_be_empty").get<bool>()});
}

}  // namespace neural::data
