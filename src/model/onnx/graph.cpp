#include "model/onnx/graph.h"

#include <protozero/pbf_writer.hpp>

#include "neural/core/error.h"

namespace neural::formats {
namespace {

using protozero::pbf_writer;

// Field numbers, from onnx.proto.
struct ModelProto {
  enum { kIrVersion = 1, kProducerName = 2, kGraph = 7, kOpsetImport = 8, kMetadataProps = 14 };
};
struct OperatorSetIdProto {
  enum { kDomain = 1, kVersion = 2 };
};
struct StringStringEntryProto {
  enum { kKey = 1, kValue = 2 };
};
struct GraphProto {
  enum { kNode = 1, kName = 2, kInitializer = 5, kInput = 11, kOutput = 12 };
};
struct NodeProto {
  enum { kInput = 1, kOutput = 2, kName = 3, kOpType = 4, kAttribute = 5, kDomain = 7 };
};
struct AttributeProto {
  enum { kName = 1, kF = 2, kI = 3, kInts = 8, kStrings = 9, kType = 20 };
  enum { kTypeFloat = 1, kTypeInt = 2, kTypeInts = 7, kTypeStrings = 8 };
};
struct TensorProto {
  enum { kDims = 1, kDataType = 2, kName = 8, kRawData = 9 };
};
struct ValueInfoProto {
  enum { kName = 1, kType = 2 };
};
struct TypeProto {  // With the messages nested in it.
  enum { kTensorType = 1, kElemType = 1, kShape = 2, kDim = 1, kDimValue = 1, kDimParam = 2 };
};

constexpr const char* kMlDomain = "ai.onnx.ml";
constexpr size_t kLargestMessage = (size_t{1} << 31U) - (size_t{1} << 27U);  // Room for metadata.

void WriteValueInfo(pbf_writer info, const std::string& name, OnnxGraph::Type type,
                    const OnnxGraph::Shape& row) {
  info.add_string(ValueInfoProto::kName, name);
  pbf_writer any_type(info, ValueInfoProto::kType);
  pbf_writer tensor_type(any_type, TypeProto::kTensorType);
  tensor_type.add_int64(TypeProto::kElemType, type);
  pbf_writer shape(tensor_type, TypeProto::kShape);
  pbf_writer(shape, TypeProto::kDim).add_string(TypeProto::kDimParam, "rows");
  for (const int64_t length : row) {
    pbf_writer(shape, TypeProto::kDim).add_int64(TypeProto::kDimValue, length);
  }
}

void WriteAttribute(pbf_writer out, const std::string& name, const OnnxGraph::Attribute& value) {
  out.add_string(AttributeProto::kName, name);
  if (const auto* whole = std::get_if<int64_t>(&value)) {
    out.add_int64(AttributeProto::kI, *whole);
    out.add_enum(AttributeProto::kType, AttributeProto::kTypeInt);
  } else if (const auto* real = std::get_if<float>(&value)) {
    out.add_float(AttributeProto::kF, *real);
    out.add_enum(AttributeProto::kType, AttributeProto::kTypeFloat);
  } else if (const auto* numbers = std::get_if<std::vector<int64_t>>(&value)) {
    for (const int64_t number : *numbers) out.add_int64(AttributeProto::kInts, number);
    out.add_enum(AttributeProto::kType, AttributeProto::kTypeInts);
  } else {
    for (const std::string& text : std::get<std::vector<std::string>>(value)) {
      out.add_string(AttributeProto::kStrings, text);
    }
    out.add_enum(AttributeProto::kType, AttributeProto::kTypeStrings);
  }
}

void WriteOpset(pbf_writer opset, const char* domain, int64_t version) {
  opset.add_string(OperatorSetIdProto::kDomain, domain);
  opset.add_int64(OperatorSetIdProto::kVersion, version);
}

}  // namespace

std::string OnnxGraph::AddInput(const std::string& name, Type type, const Shape& row) {
  pbf_writer graph(graph_);
  WriteValueInfo({graph, GraphProto::kInput}, name, type, row);
  return name;
}

void OnnxGraph::AddOutput(const std::string& name, const std::string& value, Type type,
                          const Shape& row) {
  WriteNode("Identity", {value}, {}, name);
  pbf_writer graph(graph_);
  WriteValueInfo({graph, GraphProto::kOutput}, name, type, row);
}

std::string OnnxGraph::AddConstant(std::span<const float> values, const Shape& shape) {
  return AddInitializer(kFloat, std::as_bytes(values), shape);
}

std::string OnnxGraph::AddConstant(std::span<const double> values, const Shape& shape) {
  return AddInitializer(kDouble, std::as_bytes(values), shape);
}

std::string OnnxGraph::AddConstant(std::span<const int64_t> values, const Shape& shape) {
  return AddInitializer(kInt64, std::as_bytes(values), shape);
}

std::string OnnxGraph::AddScalar(float value) { return AddConstant(std::span(&value, 1), {}); }

std::string OnnxGraph::AddScalar(double value) {
  return AddInitializer(kDouble, std::as_bytes(std::span(&value, 1)), {});
}

std::string OnnxGraph::AddNode(const std::string& operation, const std::vector<std::string>& inputs,
                               const Attributes& attributes) {
  std::string output = NewName(operation);
  WriteNode(operation, inputs, attributes, output);
  return output;
}

std::string OnnxGraph::Serialize(const std::map<std::string, std::string>& metadata) const {
  std::string graph = graph_;
  pbf_writer(graph).add_string(GraphProto::kName, "classifier");

  std::string bytes;
  pbf_writer model(bytes);
  model.add_int64(ModelProto::kIrVersion, 8);
  model.add_string(ModelProto::kProducerName, "neural");
  model.add_message(ModelProto::kGraph, graph);
  WriteOpset({model, ModelProto::kOpsetImport}, "", 13);
  if (uses_ml_operators_) WriteOpset({model, ModelProto::kOpsetImport}, kMlDomain, 2);
  for (const auto& [key, value] : metadata) {
    pbf_writer entry(model, ModelProto::kMetadataProps);
    entry.add_string(StringStringEntryProto::kKey, key);
    entry.add_string(StringStringEntryProto::kValue, value);
  }
  return bytes;
}

std::string OnnxGraph::AddInitializer(Type type, std::span<const std::byte> bytes,
                                      const Shape& shape) {
  if (graph_.size() + bytes.size() > kLargestMessage) {
    throw Error("The model is too large for one ONNX file, which holds under 2 GB.",
                "Train a smaller network with --hidden.", "hidden");
  }
  std::string name = NewName("constant");
  pbf_writer graph(graph_);
  pbf_writer tensor(graph, GraphProto::kInitializer);
  for (const int64_t length : shape) tensor.add_int64(TensorProto::kDims, length);
  tensor.add_int64(TensorProto::kDataType, type);
  tensor.add_string(TensorProto::kName, name);
  tensor.add_bytes(TensorProto::kRawData, reinterpret_cast<const char*>(bytes.data()),
                   bytes.size());
  return name;
}

void OnnxGraph::WriteNode(const std::string& operation, const std::vector<std::string>& inputs,
                          const Attributes& attributes, const std::string& output) {
  pbf_writer graph(graph_);
  pbf_writer node(graph, GraphProto::kNode);
  for (const std::string& input : inputs) node.add_string(NodeProto::kInput, input);
  node.add_string(NodeProto::kOutput, output);
  node.add_string(NodeProto::kName, output);
  node.add_string(NodeProto::kOpType, operation);
  for (const auto& [name, value] : attributes) {
    WriteAttribute({node, NodeProto::kAttribute}, name, value);
  }
  if (operation == "LabelEncoder") {
    node.add_string(NodeProto::kDomain, kMlDomain);
    uses_ml_operators_ = true;
  }
}

}  // namespace neural::formats
