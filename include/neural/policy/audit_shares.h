#pragma once

#include <string>

namespace neural::policy {

// The shares of the accepted and of the rejected rows that are marked for checking.
struct AuditShares {
  double accept = 0;
  double reject = accept;
};

// Reads "0.02", or "accept=0.3,reject=0.03". Throws Error for anything else.
AuditShares ParseAuditShares(const std::string& text);

}  // namespace neural::policy
