#pragma once

#include <cstddef>
#include <memory>

#include "model/columns/column_kind.h"
#include "model/columns/fitting.h"
#include "model/scorers/scorer.h"

// Every kind of column and of scorer that a model can have. The loaders go by the key "kind", and
// are for use within ReadJson.
namespace neural::data {

void FitEveryKind(Fitting& fitting);

// What ColumnKind::Store gives, with that key.
nlohmann::json StoreColumn(const ColumnKind& kind, const TensorsOut& tensors);
ColumnKindPtr LoadColumn(const nlohmann::json& stored, const TensorsIn& tensors);

}  // namespace neural::data

namespace neural::nn {

std::shared_ptr<const Scorer> LoadScorer(const nlohmann::json& stored,
                                         const data::TensorsIn& tensors,
                                         const data::Encoder& encoder, size_t classes);

}  // namespace neural::nn
