// Model files. One that loads must save, load again unchanged, and answer or refuse a row.

#include "entry.h"
#include "neural/formats/model_file.h"

void neural::fuzz::Parse(std::string_view bytes) {
  const nn::Classifier classifier = formats::DeserializeModel(bytes);
  const std::string saved = formats::SerializeModel(classifier);
  Require(formats::SerializeModel(formats::DeserializeModel(saved)) == saved);
  if (classifier.encoder().embedding_width() > 0) return;  // To answer, it would download.
  const Tensor row({1, classifier.encoder().inputs()});
  Require(classifier.Predict(row).front().prediction < classifier.classes().size());
}
