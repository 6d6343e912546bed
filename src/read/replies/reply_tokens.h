#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "read/replies/reply.h"

namespace neural::io {

// The tokens of one reply after another, reusing its memory.
class ReplyTokens {
 public:
  // The product of the probabilities of the tokens that spell `answer`, which is a part of
  // reply.text. NaN where the reply has no such tokens.
  double ProbabilityOf(const Reply& reply, std::string_view answer);

 private:
  struct Token {
    size_t end = 0;  // In `spelled_`.
    double logprob = 0;
  };

  bool Read(const Reply& reply);
  bool Add(simdjson::dom::object token);
  void DropMarksOfTheEnd(std::string_view text);

  std::string spelled_;
  std::vector<Token> tokens_;
};

}  // namespace neural::io
