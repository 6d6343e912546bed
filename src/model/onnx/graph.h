#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace neural::formats {

// Builds an ONNX model (IR version 8, opset 13) node by node. Values are known by their names.
class OnnxGraph {
 public:
  // The numbers of TensorProto.DataType.
  enum Type : int64_t { kFloat = 1, kInt64 = 7, kString = 8, kBool = 9, kDouble = 11 };

  using Shape = std::vector<int64_t>;
  using Attribute = std::variant<int64_t, float, std::vector<int64_t>, std::vector<std::string>>;
  using Attributes = std::map<std::string, Attribute>;

  // The first dimension of an input or output counts the rows; `row` gives the others.
  std::string AddInput(const std::string& name, Type type, const Shape& row);
  void AddOutput(const std::string& name, const std::string& value, Type type, const Shape& row);

  std::string AddConstant(std::span<const float> values, const Shape& shape);
  std::string AddConstant(std::span<const double> values, const Shape& shape);
  std::string AddConstant(std::span<const int64_t> values, const Shape& shape);
  std::string AddScalar(float value);
  std::string AddScalar(double value);

  // Returns the name of the node's one output.
  std::string AddNode(const std::string& operation, const std::vector<std::string>& inputs,
                      const Attributes& attributes = {});

  std::string Serialize(const std::map<std::string, std::string>& metadata) const;

 private:
  std::string AddInitializer(Type type, std::span<const std::byte> bytes, const Shape& shape);
  void WriteNode(const std::string& operation, const std::vector<std::string>& inputs,
                 const Attributes& attributes, const std::string& output);
  std::string NewName(const std::string& stem) { return stem + "_" + std::to_string(names_++); }

  std::string graph_;  // The fields of a GraphProto.
  int names_ = 0;
  bool uses_ml_operators_ = false;
};

}  // namespace neural::formats
