#pragma once

#include "model/input/picture_sets.h"
#include "model/input/predicting/model_rows.h"

namespace neural::io {

// Whether the paths are picture files, or folders of them.
bool ArePictures(const std::vector<std::string>& paths);

// As ReadModelRows, for such paths. A row's id is its file, and its label the subfolder that holds
// it. Of a folder with train/ and test/, it reads the latter.
void ReadModelPictures(const DataLocation& location, const ModelInput& model, ThreadPool& pool,
                       const Progress& progress, const std::function<void(const ModelRows&)>& use);

// The form that picture files are given for this model. Throws Error if it takes none.
PictureForm PictureFormFor(const data::Encoder& encoder, std::string_view source);

}  // namespace neural::io
