#pragma once

#include <string>
#include <string_view>

// Who may use the server.
namespace neural::serve {

// 128 random bits, in hexadecimal.
std::string NewToken();

// In a time that does not tell how much of the token was right.
bool IsToken(std::string_view given, std::string_view token);

// Whether a request's Host is the server's own name or an IP address. Any other name could belong
// to a site that has pointed it at this machine.
bool IsOwnHost(std::string_view header, std::string_view own_name);

}  // namespace neural::serve
