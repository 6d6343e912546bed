#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace neural::encoders {

struct HttpRequest {
  std::string url;
  // Goes to the scheme, host and port of `url`, and to no other that a redirect names.
  std::string token;
  // Takes the body of a reply of status 200, piece by piece. Without it, only the headers are asked
  // for, and a redirect to another host counts as 200.
  std::function<void(std::string_view)> on_body;
  std::function<void()> on_wait;  // Must be set. It is called at least once a second.
};

struct HttpReply {
  long status = 0;
  // Names are in lower case. Of a header that several replies of a chain have, the first.
  std::map<std::string, std::string> headers;
};

// Follows redirects, but none from https to http. Throws Error where no whole reply comes, and
// passes on what the request's functions throw.
HttpReply Fetch(const HttpRequest& request);

}  // namespace neural::encoders
