#pragma once

#include <cstddef>

#include "neural/nn/network.h"

// The mean of several perceptrons' logits is itself a perceptron: their hidden units stand side by
// side, with weights of 0 between those of different members. So whatever stores, exports or runs
// a perceptron does the same for an ensemble.
namespace neural::train {

nn::NetworkSpec JoinedSpec(nn::NetworkSpec member, size_t members);

// Writes the weights of member number `index` into a network of that spec. Join all, in order.
void JoinMember(const nn::Network& member, size_t index, size_t members, nn::Network& joined);

}  // namespace neural::train
