#pragma once

#include <memory>
#include <string>

#include "neural/data/dataset.h"
#include "read/table/table_source.h"

namespace neural::io {

// Labelled images in memory, as DataInput hands out arrays.
std::unique_ptr<TableSource> OpenImageTable(data::Dataset images, std::string name);

}  // namespace neural::io
