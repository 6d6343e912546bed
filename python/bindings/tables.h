#pragma once

#include <memory>

#include "read/arrow/c_interface.h"
#include "read/table/table_source.h"
#include "support.h"

namespace neural::python {

// The rows of what `table_of` gives in _tables.py. Call this with the GIL. The result may be read
// and destroyed without it.
std::unique_ptr<io::TableSource> TableOf(nb::handle table);

// Makes `stream` one record batch that views a list of _tables.py's Blocks. Call this with the GIL.
void ExportBlocks(nb::handle blocks, io::ArrowArrayStream& stream);

}  // namespace neural::python
