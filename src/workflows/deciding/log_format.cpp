#include "workflows/deciding/log_format.h"

#include <algorithm>

#include "read/table/column_names.h"

namespace neural::workflows {

const TextColumn* KeptColumn(const PredictionBatch& batch, std::string_view name) {
  const auto is_it = [key = io::NameKey(name)](const TextColumn& column) {
    return io::NameKey(column.name()) == key;
  };
  if (batch.ids != nullptr && is_it(*batch.ids)) return batch.ids;
  const auto found = std::ranges::find_if(batch.kept, is_it);
  return found == batch.kept.end() ? nullptr : &*found;
}

}  // namespace neural::workflows
