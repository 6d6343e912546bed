#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "neural/core/error.h"

namespace neural::testing {

// Whether `action` throws an Error whose message holds `words`.
template <typename Action>
::testing::AssertionResult FailsSaying(std::string_view words, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "the message is: " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace neural::testing
