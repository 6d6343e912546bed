#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/stored_json.h"
#include "encoders/networks/backbone.h"
#include "encoders/networks/transformer.h"

// The families of networks, and what they share.
namespace neural::encoders {

inline constexpr const char* kBringEmbeddings =
    "Encoders can be BERT or DINOv2 models. For any other, compute its embeddings yourself, and "
    "train on them as an array.";

// Calls `read`, and puts the encoder and the file to any Error of it.
template <typename Read>
auto NamingEncoderFile(const EncoderFiles& files, const std::string& file, const Read& read) {
  return NamingFile(files.source() + "/" + file, kBringEmbeddings, read);
}

// False if there is no such file.
bool ReadSettings(EncoderFiles& files, const std::string& file,
                  const std::function<void(const Json&)>& read);

// Throws Error unless the setting is from 1 to `most`.
size_t SizeSetting(const Json& config, const char* key, size_t most);

// Throws Error if the setting is there and has another value.
void ExpectSetting(const Json& config, const char* key, const Json& value);

TransformerShape ShapeOf(const Json& config, size_t hidden);

std::unique_ptr<WeightsFile> OpenWeights(EncoderFiles& files, const std::string& prefix);

std::unique_ptr<Backbone> OpenBert(EncoderFiles& files);
std::unique_ptr<Backbone> OpenDinov2(EncoderFiles& files);

// Adds up the rows, from the top, and divides by their number.
void MeanOfRows(MatrixView<const float> rows, std::span<float> mean);

}  // namespace neural::encoders
