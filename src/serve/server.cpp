#include "serve/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <future>
#include <mutex>

#include "core/os/host_name.h"
#include "core/os/input_file.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/pictures/picture.h"
#include "serve/admission.h"
#include "serve/assets.h"
#include "serve/desk.h"

namespace neural::serve {
namespace {

using httplib::Request;
using httplib::Response;

constexpr size_t kMostRequestBytes = 16384;
constexpr uintmax_t kMostPictureBytes = 200'000'000;

// What goes in the address. One that stands for all interfaces would reach nobody else.
std::string NameInAddress(const std::string& host) {
  if (host == "0.0.0.0" || host == "::") return HostName();
  return host.find(':') == std::string::npos ? host : "[" + host + "]";
}

void Refuse(Response& response, int status, const std::string& why) {
  response.status = status;
  response.set_content(why + '\n', "text/plain; charset=utf-8");
}

void SendJson(const Desk::Json& value, Response& response) {
  response.set_content(value.dump(-1, ' ', false, Desk::Json::error_handler_t::replace),
                       "application/json");
}

void SendAsset(const std::string& name, Response& response) {
  const std::string_view content = AssetNamed(name);
  if (content.empty()) return Refuse(response, 404, "There is no such page.");
  const char* type = name.ends_with(".js") ? "javascript" : name.ends_with(".css") ? "css" : "html";
  response.set_content(std::string(content), fmt::format("text/{}; charset=utf-8", type));
}

// Only a file that is a picture leaves the machine, whatever the pool calls it.
void SendPicture(const std::string& path, Response& response) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure) ||
      std::filesystem::file_size(path, failure) > kMostPictureBytes) {
    return Refuse(response, 404, "There is no such picture.");
  }
  const std::string bytes = ReadFileStart(path);
  io::PictureShape(bytes);
  // Browsers tell the formats of pictures apart by their content.
  response.set_content(bytes, "image/jpeg");
}

}  // namespace

struct Server::State {
  State(workflows::Labelling& labelling, const Address& address)
      : desk(labelling), name(NameInAddress(address.host)) {}

  // It runs before the body is read.
  bool Admits(const Request& request, Response& response) const {
    const std::string host = request.get_header_value("Host");
    const std::string_view path = request.path;
    const std::string_view token = path.empty() ? "" : path.substr(1, path.find('/', 1) - 1);
    if (!IsToken(token, labellers_token) && !IsToken(token, owners_token)) {
      Refuse(response, 403, "Open the whole address that neural label printed.");
    } else if (!IsOwnHost(host, name) || (request.has_header("Origin") &&
                                          request.get_header_value("Origin") != "http://" + host)) {
      Refuse(response, 403, "This request comes from another site.");
    } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
               (request.method != "GET" && !request.has_header("Content-Length"))) {
      // The limit on the size holds only for a plain body whose length is known beforehand.
      Refuse(response, 411, "Send a plain body, with its length.");
    } else {
      return true;
    }
    return false;
  }

  template <typename Handle>
  httplib::Server::Handler Guarded(Handle handle) {
    return [handle](const Request& request, Response& response) {
      try {
        handle(request, response);
      } catch (const Error& error) {
        Refuse(response, 400, error.what());
      } catch (const Desk::Json::exception&) {
        Refuse(response, 400, "The request is not what the page sends.");
      }
    };
  }

  void AddRoutes() {
    const std::string labellers = "/" + labellers_token + "/";
    const std::string owners = "/" + owners_token + "/";
    const auto page = [](const char* file) {
      return [file](const Request&, Response& response) { SendAsset(file, response); };
    };
    http.Get(labellers, page("label.html"));
    http.Get(owners, page("owner.html"));
    http.Get(R"(/\w+/(\w+\.(?:js|css)))", [](const Request& request, Response& response) {
      SendAsset(request.matches[1], response);
    });
    http.Get(owners + "progress", Guarded([this](const Request&, Response& response) {
               const std::scoped_lock lock(mutex);
               SendJson(desk.Progress(), response);
             }));
    http.Get(labellers + R"(picture/(\d{1,4}))",
             Guarded([this](const Request& request, Response& response) {
               std::unique_lock lock(mutex);
               const std::string path =
                   desk.PictureOf(request.get_param_value("id"), std::stoul(request.matches[1]));
               lock.unlock();
               SendPicture(path, response);
             }));
    http.Post(labellers + "([a-z-]{1,20})",
              Guarded([this](const Request& request, Response& response) {
                const auto body = Desk::Json::parse(request.body);
                const std::scoped_lock lock(mutex);
                SendJson(desk.Do(request.matches[1], body), response);
              }));
  }

  Desk desk;
  std::mutex mutex;
  std::string name;
  int port = 0;
  std::string labellers_token = NewToken();
  std::string owners_token = NewToken();
  httplib::Server http;
};

Server::Server(workflows::Labelling& labelling, const Address& address)
    : state_(std::make_unique<State>(labelling, address)) {
  httplib::Server& http = state_->http;
  http.set_payload_max_length(kMostRequestBytes);
  http.set_tcp_nodelay(true);
  // An idle connection holds a thread, and delays the end.
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(1);
  // The library's default would share a port that another server has.
  http.set_socket_options([](auto socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  http.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"Cache-Control", "no-store"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"}});
  http.set_pre_routing_handler([this](const Request& request, Response& response) {
    using enum httplib::Server::HandlerResponse;
    return state_->Admits(request, response) ? Unhandled : Handled;
  });
  state_->AddRoutes();
  errno = 0;
  state_->port = address.port == 0 ? http.bind_to_any_port(address.host)
                 : http.bind_to_port(address.host, address.port) ? address.port
                                                                 : -1;
  if (state_->port > 0) return;
  if (errno == EADDRINUSE) {
    throw Error(fmt::format("Port {} is taken by another program.", address.port),
                "Choose another with --port, or leave that out to get a free one.", "port");
  }
  throw Error(fmt::format("Cannot listen on {}, port {}: {}.", Quoted(address.host), address.port,
                          errno == 0 ? "no such host" : std::strerror(errno)),
              "Give --host an address of this machine.", "host");
}

Server::~Server() = default;

std::string Server::labellers_url() const {
  return fmt::format("http://{}:{}/{}/", state_->name, state_->port, state_->labellers_token);
}

std::string Server::owners_url() const {
  return fmt::format("http://{}:{}/{}/", state_->name, state_->port, state_->owners_token);
}

void Server::Run(const std::function<bool()>& should_stop) {
  auto listening = std::async(std::launch::async, [this] { state_->http.listen_after_bind(); });
  bool has_stopped = false;
  while (listening.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (has_stopped || !should_stop() || !state_->http.is_running()) continue;
    state_->http.stop();
    has_stopped = true;
  }
}

}  // namespace neural::serve
