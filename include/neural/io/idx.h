#pragma once

#include <optional>
#include <string>

#include "neural/data/dataset.h"

namespace neural::io {

// A folder of IDX files has MNIST's names, each plain or with .gz, and with "-idx" or ".idx":
//
//   train-images-idx3-ubyte  train-labels-idx1-ubyte  t10k-images-idx3-ubyte t10k-labels-idx1-ubyte
//
// Images are grey bytes of any size. The classes are 0 up to the highest label.
struct IdxFolder {
  data::Dataset train;
  std::optional<data::Dataset> test;  // Empty when the folder has neither test file.
};

// Both sets come with the default scaling; see data::ChoosePixelScaling. Throws Error, naming the
// file, when one is missing, damaged or at odds with the others.
IdxFolder ReadIdxFolder(const std::string& folder);

}  // namespace neural::io
