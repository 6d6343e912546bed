#include "train/ensemble/join.h"

#include <algorithm>

namespace neural::train {

nn::NetworkSpec JoinedSpec(nn::NetworkSpec member, size_t members) {
  for (size_t& width : member.hidden) width *= members;
  member.dropout = 0;
  return member;
}

void JoinMember(const nn::Network& member, size_t index, size_t members, nn::Network& joined) {
  const auto own = member.Parameters();  // Weight, bias, weight, bias...
  const auto all = joined.Parameters();
  for (size_t i = 0; i < own.size(); ++i) {
    const PanelView<float> whole = all[i].values;
    if (index == 0) whole.Assign(Tensor({whole.rows(), whole.columns()}));
    Tensor values = own[i].values.ToTensor();
    // The inputs and the outputs are shared, and hidden units are not.
    const size_t top = values.rows() == whole.rows() ? 0 : index * values.rows();
    const bool is_output = i + 2 >= own.size();
    const size_t left = is_output ? 0 : index * values.columns();
    const PanelView<float> block =
        whole.Rows(top, top + values.rows()).Columns(left, left + values.columns());
    if (is_output) {
      const Tensor earlier = block.ToTensor();
      std::ranges::transform(
          values.values(), earlier.values(), values.values().begin(),
          [members](float value, float sum) { return sum + value / static_cast<float>(members); });
    }
    block.Assign(values);
  }
}

}  // namespace neural::train
