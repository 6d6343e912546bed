#pragma once

#include "core/stored_json.h"
#include "neural/data/encoder.h"

// Parts of a model's description. The readers are for use within ReadJson.
namespace neural::formats {

Json ImageShapeJson(data::ImageShape shape);
data::ImageShape ReadImageShape(const Json& stored);

Json EncoderJson(const data::Encoder& encoder);
data::Encoder ReadEncoder(const Json& stored);

}  // namespace neural::formats
