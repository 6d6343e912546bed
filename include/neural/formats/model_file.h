#pragma once

#include <string>
#include <string_view>

#include "neural/nn/classifier.h"

// A classifier as a safetensors file, which docs/formats.md describes. It loads with the same bits.
namespace neural::formats {

// Replaces the file atomically: if this throws Error, the old one is whole.
void SaveModel(const nn::Classifier& classifier, const std::string& path);

// Throws Error, naming the cause, for a file that is truncated, damaged, foreign or too new.
nn::Classifier LoadModel(const std::string& path);

// The same, with the file's bytes in memory.
std::string SerializeModel(const nn::Classifier& classifier);
nn::Classifier DeserializeModel(std::string_view bytes);

// 16 hexadecimal digits that tell one trained model from another, whatever policy it holds.
std::string ModelFingerprint(const nn::Classifier& classifier);

}  // namespace neural::formats
