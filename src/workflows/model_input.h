#pragma once

#include "model/input/predicting/model_columns.h"
#include "neural/nn/classifier.h"

namespace neural::workflows {

// Valid as long as the classifier is.
inline io::ModelInput InputOfModel(const nn::Classifier& classifier) {
  const nn::Origin& origin = classifier.origin();
  return {classifier.encoder(), classifier.classes(), origin.label_column,
          origin.table_width,   origin.decimal_mark,  origin.has_numbered_labels};
}

}  // namespace neural::workflows
