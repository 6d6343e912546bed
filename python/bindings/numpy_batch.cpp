// NumPy's arrays described as Arrow's, so that a frame needs no pyarrow to take the same way in.

#include <deque>

#include "tables.h"

namespace neural::python {
namespace {

using io::ArrowArray;
using io::ArrowArrayStream;
using io::ArrowSchema;
using Contiguous = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Block = std::tuple<Words, std::string, Contiguous, std::optional<Words>>;

// One array with its schema, and what they point to.
struct ArrowNode {
  std::string format;
  std::string name;
  std::vector<const void*> buffers;
  std::vector<ArrowSchema*> child_schemas;
  std::vector<ArrowArray*> child_arrays;
  std::string letters;
  std::vector<int64_t> offsets;
  ArrowSchema schema = {};
  ArrowArray array = {};

  void AddChild(ArrowNode& child) {
    child_schemas.push_back(&child.schema);
    child_arrays.push_back(&child.array);
    schema.children = child_schemas.data();
    array.children = child_arrays.data();
    schema.n_children = array.n_children = std::ssize(child_arrays);
  }
};

class NumpyBatch {
 public:
  explicit NumpyBatch(std::vector<Block> blocks) : blocks_(std::move(blocks)) {
    const size_t rows = blocks_.empty() ? 0 : std::get<Contiguous>(blocks_.front()).shape(1);
    ArrowNode& root = Add("+s", "", rows, {nullptr});
    for (const auto& [names, format, values, words] : blocks_) {
      const size_t items = values.ndim() == 3 ? values.shape(2) : 1;
      if (values.size() != names.size() * rows * items) throw nb::value_error("Ragged columns.");
      const auto* data = static_cast<const char*>(values.data());
      for (const std::string& name : names) {
        ArrowNode* column = &Add(format, name, rows * items, {nullptr, data});
        data += rows * items * values.itemsize();
        if (words) AddDictionary(*words, *column);
        if (values.ndim() == 3) {
          ArrowNode& list = Add("+w:" + std::to_string(items), name, rows, {nullptr});
          list.AddChild(*std::exchange(column, &list));
        }
        root.AddChild(*column);
      }
    }
  }

  const ArrowNode& root() const { return nodes_.front(); }

 private:
  ArrowNode& Add(std::string format, std::string name, size_t rows,
                 std::vector<const void*> buffers) {
    ArrowNode& node =
        nodes_.emplace_back(ArrowNode{std::move(format), std::move(name), std::move(buffers)});
    node.schema = {.format = node.format.c_str(), .name = node.name.c_str()};
    node.array = {.length = static_cast<int64_t>(rows),
                  .n_buffers = std::ssize(node.buffers),
                  .buffers = node.buffers.data()};
    return node;
  }

  void AddDictionary(const Words& words, ArrowNode& indices) {
    ArrowNode& node = Add("U", "", words.size(), {nullptr, nullptr, nullptr});
    node.offsets.push_back(0);
    for (const std::string& word : words) node.offsets.push_back(std::ssize(node.letters += word));
    node.buffers[1] = node.offsets.data();
    node.buffers[2] = node.letters.data();
    indices.schema.dictionary = &node.schema;
    indices.array.dictionary = &node.array;
  }

  std::vector<Block> blocks_;
  std::deque<ArrowNode> nodes_;  // A deque moves none of them.
};

struct NumpyStream {
  std::shared_ptr<const NumpyBatch> batch;
  bool is_taken = false;
};

// Each struct that is handed out keeps the whole batch alive.
template <typename Struct>
Struct Shared(Struct root, const std::shared_ptr<const NumpyBatch>& batch) {
  root.private_data = new std::shared_ptr<const NumpyBatch>(batch);
  root.release = [](Struct* self) {
    delete static_cast<std::shared_ptr<const NumpyBatch>*>(self->private_data);
    self->release = nullptr;
  };
  return root;
}

NumpyStream& StateOf(ArrowArrayStream* stream) {
  return *static_cast<NumpyStream*>(stream->private_data);
}

}  // namespace

void ExportBlocks(nb::handle blocks, ArrowArrayStream& stream) {
  auto batch = std::make_shared<NumpyBatch>(nb::cast<std::vector<Block>>(blocks, false));
  stream.private_data = new NumpyStream{std::move(batch)};
  stream.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
    *out = Shared(StateOf(self).batch->root().schema, StateOf(self).batch);
    return 0;
  };
  stream.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
    NumpyStream& state = StateOf(self);
    const bool is_taken = std::exchange(state.is_taken, true);
    *out = is_taken ? ArrowArray{} : Shared(state.batch->root().array, state.batch);
    return 0;
  };
  stream.get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; };
  stream.release = [](ArrowArrayStream* self) {
    delete &StateOf(self);
    self->release = nullptr;
  };
}

}  // namespace neural::python
