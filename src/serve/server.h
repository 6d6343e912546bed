#pragma once

#include <functional>
#include <memory>
#include <string>

#include "neural/workflows/labelling.h"

namespace neural::serve {

struct Address {
  std::string host = "127.0.0.1";
  int port = 0;  // Any that is free.
};

// Serves the labellers' page and the owner's. Each has a secret in its address, and a request
// without one, or from another site, is refused.
class Server {
 public:
  // Takes the port, or throws Error. `labelling` must outlive it.
  Server(workflows::Labelling& labelling, const Address& address);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  std::string labellers_url() const;
  std::string owners_url() const;

  // Answers requests until `should_stop`, which it asks several times a second.
  void Run(const std::function<bool()>& should_stop);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace neural::serve
