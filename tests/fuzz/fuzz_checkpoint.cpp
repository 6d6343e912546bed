// Checkpoint files. Their tensors are read as a model's are.

#include "entry.h"
#include "model/file/checkpoint.h"

void neural::fuzz::Parse(std::string_view bytes) {
  const formats::CheckpointReader checkpoint(bytes);
  const std::string saved = formats::SerializeCheckpoint(checkpoint.record(), {});
  Require(formats::CheckpointReader(saved).record() == checkpoint.record());
}
