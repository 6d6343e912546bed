#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>

#include "model/columns/column_kind.h"

// A model file has each embedded column as its plain kind, and names the encoder of them all once.
namespace neural::data {

// For a model with such columns. Their tensors lie side by side.
nlohmann::json StoreEmbeddings(const Encoder& encoder, const TensorsOut& tensors);

// Turns the plain columns into embedded ones. That opens no pretrained encoder.
void LoadEmbeddings(const nlohmann::json& stored, const TensorsIn& tensors,
                    std::span<InputColumn> columns);

}  // namespace neural::data
