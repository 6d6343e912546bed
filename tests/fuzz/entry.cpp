#include "entry.h"

#include <cstddef>
#include <cstdint>

#include "neural/core/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    neural::fuzz::Parse({reinterpret_cast<const char*>(data), size});
  } catch (const neural::Error& refusal) {
    // A refusal must say something, and pass no escape sequence of the input on to a terminal.
    const std::string_view message = refusal.what();
    neural::fuzz::Require(!message.empty() && message.find('\x1b') == std::string_view::npos);
  }
  return 0;
}
