#include "model/kinds.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/stored_json.h"
#include "core/text.h"
#include "model/columns/category.h"
#include "model/columns/fit/fit_numbers.h"
#include "model/columns/number.h"
#include "model/columns/picture.h"
#include "model/columns/time.h"
#include "model/encoders/embedded_columns.h"
#include "model/scorers/network_scorer.h"
#include "model/text/text_column.h"
#include "model/text/text_scorer.h"

namespace neural {
namespace {

struct KindOfColumn {
  std::string_view name;
  void (*fit)(data::Fitting&);  // Null where another kind's does it.
  data::ColumnKindPtr (*load)(const Json&, const data::TensorsIn&);
};

// They are fitted in this order, and each takes its columns from those that are left.
constexpr auto kKindsOfColumn = std::to_array<KindOfColumn>({
    {"picture", data::FitPictureColumn, data::LoadPictureColumn},
    {"text", data::FitFreeTextColumns, data::LoadFreeTextColumn},
    {"category", data::FitCategoryColumns, data::LoadCategoryColumn},
    {"number", data::FitNumberColumns, data::LoadNumberColumn},
    {"time", nullptr, data::LoadTimeColumn},
});

struct KindOfScorer {
  std::string_view name;
  nn::ScorerLoader load;
};

constexpr auto kKindsOfScorer = std::to_array<KindOfScorer>({
    {"network", nn::LoadNetworkScorer},
    {"text",
     [](const Json& stored, const data::TensorsIn& tensors, const data::Encoder& encoder,
        size_t classes) {
       return nn::LoadTextScorer(nn::LoadScorer, stored, tensors, encoder, classes);
     }},
});

template <typename Kinds>
const auto& FindKind(const Kinds& kinds, const Json& stored) {
  const auto name = stored.at("kind").get<std::string>();
  const auto found = std::ranges::find(kinds, name, &Kinds::value_type::name);
  if (found == kinds.end()) {
    throw Error("a part of the model is of the kind " + Quoted(name) + ", which is unknown here.",
                "Update neural.");
  }
  return *found;
}

}  // namespace

void data::FitEveryKind(Fitting& fitting) {
  for (const KindOfColumn& kind : kKindsOfColumn) {
    if (kind.fit != nullptr) kind.fit(fitting);
  }
  FitEmbeddedColumns(fitting);  // These build on a plain kind, and are stored under its name.
}

Json data::StoreColumn(const ColumnKind& kind, const TensorsOut& tensors) {
  Json stored = kind.Store(tensors);
  stored["kind"] = kind.name();
  return stored;
}

data::ColumnKindPtr data::LoadColumn(const Json& stored, const TensorsIn& tensors) {
  return FindKind(kKindsOfColumn, stored).load(stored, tensors);
}

std::shared_ptr<const nn::Scorer> nn::LoadScorer(const Json& stored, const data::TensorsIn& tensors,
                                                 const data::Encoder& encoder, size_t classes) {
  return FindKind(kKindsOfScorer, stored).load(stored, tensors, encoder, classes);
}

}  // namespace neural
