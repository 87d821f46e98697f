#include "coordinator/http/server.h"

#include <httplib.h>

#include <atomic>
#include <cstring>
#include <optional>
#include <thread>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "coordinator/http/gate.h"
#include "core/access/tls.h"

namespace deme::http {
namespace {

// Each connection has a thread. Only some may be in a handler or its answer, so slow browsers leave
// threads for probes.
constexpr int kConnections = 128;
constexpr int kBusyConnections = 32;
constexpr int kSilenceSeconds = 5;
constexpr size_t kMaxPathBytes = 2048;
constexpr size_t kMaxSignInBytes = 1024;

constexpr std::pair<const char*, const char*> kDefaultHeaders[] = {
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
     "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"X-Frame-Options", "DENY"},
};

struct Route {
  std::string method;
  std::vector<std::string> pattern;
  Handler handler;
};

// Adds the segments that `pattern` names to `parameters`, if `path` matches it.
bool Match(const std::vector<std::string>& pattern, const std::vector<std::string>& path,
           std::map<std::string, std::string>& parameters) {
  const bool open_ended = pattern.back().ends_with("...}");
  if (open_ended ? path.size() < pattern.size() : path.size() != pattern.size()) return false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (!pattern[i].starts_with('{') && pattern[i] != path[i]) return false;
  }
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (!pattern[i].starts_with('{')) continue;
    const auto end = i + 1 == pattern.size() ? path.end() : path.begin() + i + 1;
    parameters[pattern[i].substr(1, pattern[i].find_first_of(".}") - 1)] =
        absl::StrJoin(path.begin() + i, end, "/");
  }
  return true;
}

Visitor VisitorOf(const httplib::Request& in) {
  return {.local = {in.local_addr, in.local_port},
          .peer = {in.remote_addr, in.remote_port},
          .method = in.method,
          .path = in.path,
          .host = in.get_header_value("Host"),
          .origin = in.get_header_value("Origin"),
          .fetch_site = in.get_header_value("Sec-Fetch-Site"),
          .fetch_destination = in.get_header_value("Sec-Fetch-Dest"),
          .authorization = in.get_header_value("Authorization"),
          .cookie = in.get_header_value("Cookie"),
          .accept = in.get_header_value("Accept")};
}

Response Call(const Handler& handler, const Request& request) {
  absl::StatusOr<Response> response = handler(request);
  return response.ok() ? *std::move(response) : ErrorResponse(response.status());
}

bool HasIpv6() {
  const int probe = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  return probe >= 0 && close(probe) == 0;
}

class HttplibServer final : public Server {
 public:
  explicit HttplibServer(const ServerOptions& options)
      : address_(options.address), credentials_(options.access.credentials), gate_(options) {
    if (options.access.credentials) {
      // The callback takes a context or a pointer to one, depending on the library's version.
      server_ = std::make_unique<httplib::SSLServer>([this](auto&& context) {
        if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(context)>>) {
          return UseCertificate(*credentials_, *static_cast<SSL_CTX*>(context));
        } else {
          return UseCertificate(*credentials_, context);
        }
      });
      Get(kSignInPath, [](const Request&) { return Gate::SignInPage(false); });
      Post(kSignInPath, [this](const Request& request) { return gate_.SignIn(request.body); });
      Post("/sign-out", [this](const Request&) { return gate_.SignOut(); });
    }
    Configure();
  }

  ~HttplibServer() override {
    stopping_ = true;
    if (listener_.joinable()) {
      server_->stop();
      listener_.join();
    } else if (bound_) {
      close(socket_);
    }
  }

  absl::Status BindPort() {
    const std::string host = address_.both_families && HasIpv6() ? "::" : address_.host;
    errno = 0;
    if (address_.port == 0) {
      address_.port = std::max(server_->bind_to_any_port(host), 0);
      bound_ = address_.port > 0;
    } else {
      bound_ = server_->bind_to_port(host, address_.port);
    }
    if (!bound_) {
      const int cause = errno;
      return {cause == EADDRINUSE ? absl::StatusCode::kAlreadyExists
                                  : absl::StatusCode::kInvalidArgument,
              absl::StrCat("cannot serve HTTP on ", address_.Text(), ": ",
                           cause == 0 ? "not an address of this machine" : std::strerror(cause))};
    }
    // The library's own backlog is 5, which one page load overflows.
    listen(socket_, SOMAXCONN);
    return absl::OkStatus();
  }

  void Get(const std::string& pattern, Handler handler) override {
    routes_.push_back({"GET", absl::StrSplit(pattern, '/'), std::move(handler)});
  }
  void Post(const std::string& pattern, Handler handler) override {
    routes_.push_back({"POST", absl::StrSplit(pattern, '/'), std::move(handler)});
  }
  void Probe(const std::string& path, Handler handler) override {
    probes_[path] = std::move(handler);
  }

  void Recognise(PersonFinder find_person) override { gate_.Recognise(std::move(find_person)); }

  void Start() override {
    listener_ = std::thread([this] {
      server_->listen_after_bind();
      stopping_ = true;
    });
    // The library ignores a stop that comes before it runs.
    while (!server_->is_running() && !stopping_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  bool asks_for_secret() const override { return gate_.asks_for_secret(); }

  std::string url() const override {
    return (gate_.asks_for_secret() ? "https://" : "http://") + address_.ToDial().Text();
  }

 private:
  // Counts a connection as busy while it lives.
  using Turn = std::shared_ptr<void>;

  void Configure() {
    server_->new_task_queue = [] { return new httplib::ThreadPool(kConnections); };
    // In place of the library's SO_REUSEPORT, which would let a second server share the port.
    server_->set_socket_options([this](int descriptor) {
      const int yes = 1;
      setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
      const int no = 0;
      setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof(no));
      socket_ = descriptor;
    });
    // On a connection kept alive, the unread body of a refused request would pass for a request.
    server_->set_keep_alive_max_count(1);
    server_->set_keep_alive_timeout(2);
    server_->set_read_timeout(kSilenceSeconds);
    server_->set_write_timeout(kSilenceSeconds);
    server_->set_tcp_nodelay(true);
    server_->set_pre_routing_handler([this](const httplib::Request& in, httplib::Response& out) {
      return AnswerWithoutBody(in, out) ? httplib::Server::HandlerResponse::Handled
                                        : httplib::Server::HandlerResponse::Unhandled;
    });
    server_->Post(".*", [this](const httplib::Request& in, httplib::Response& out,
                               const httplib::ContentReader& reader) { Answer(in, &reader, out); });
  }

  // False for an admitted POST, whose body the library has yet to offer.
  bool AnswerWithoutBody(const httplib::Request& in, httplib::Response& out) {
    // The library would compress at about a megabyte a second, and trusts ranges too far.
    auto& edited = const_cast<httplib::Request&>(in);
    edited.headers.erase("Accept-Encoding");
    edited.ranges.clear();

    if (const auto probe = probes_.find(in.path); probe != probes_.end()) {
      Send(Call(probe->second, {}), nullptr, out);
    } else if (in.path.size() > kMaxPathBytes) {
      Send(ErrorResponse(414, "the path is too long"), nullptr, out);
    } else if (std::optional<Response> refusal = gate_.Refusal(VisitorOf(in))) {
      Send(*std::move(refusal), nullptr, out);
    } else if (in.method != "POST") {
      Answer(in, nullptr, out);
    } else {
      return false;
    }
    return true;
  }

  void Answer(const httplib::Request& in, const httplib::ContentReader* reader,
              httplib::Response& out) {
    const bool crowded = ++busy_ > kBusyConnections;
    Turn turn(nullptr, [this](void*) { --busy_; });
    if (crowded) return Send(ErrorResponse(503, "the server is busy; try again"), nullptr, out);

    // Asked again, since a secret may have been revoked while its request waited.
    const std::optional<std::string> holder = gate_.Identify(VisitorOf(in));
    if (!holder && in.path != kSignInPath) return Send(ErrorResponse(401, "sign in"), nullptr, out);
    Request request = {.parameters = {in.params.begin(), in.params.end()},
                       .person = holder.value_or("")};
    const std::string method = in.method == "HEAD" ? "GET" : in.method;
    const std::vector<std::string> path = absl::StrSplit(in.path, '/');
    for (const Route& route : routes_) {
      if (route.method != method || !Match(route.pattern, path, request.parameters)) continue;
      std::optional<Response> refusal;
      if (reader != nullptr) refusal = ReadBody(in, *reader, request.body);
      return Send(refusal ? *std::move(refusal) : Call(route.handler, request), turn, out);
    }
    Send(ErrorResponse(404, "there is nothing at this address"), nullptr, out);
  }

  // Counts bytes itself, since chunked and compressed bodies get past the library's limit.
  static std::optional<Response> ReadBody(const httplib::Request& in,
                                          const httplib::ContentReader& reader, std::string& body) {
    if (in.is_multipart_form_data()) return ErrorResponse(415, "multipart forms are not taken");
    // The library would wait for such a connection to close.
    if (!in.has_header("Content-Length") && !in.has_header("Transfer-Encoding")) return {};
    const size_t limit = in.path == kSignInPath ? kMaxSignInBytes : kMaxBodyBytes;
    bool fits = true;
    const bool whole = reader([&](const char* data, size_t size) {
      fits = body.size() + size <= limit;
      if (fits) body.append(data, size);
      return fits;
    });
    if (whole) return std::nullopt;
    return fits ? ErrorResponse(400, "the request's body was cut off")
                : ErrorResponse(413, absl::StrCat("a body may have at most ", limit, " bytes"));
  }

  void Send(Response response, const Turn& turn, httplib::Response& out) {
    out.status = response.status;
    response.headers.insert(std::begin(kDefaultHeaders), std::end(kDefaultHeaders));
    for (const auto& [name, value] : response.headers) out.set_header(name, value);
    if (response.stream) {
      out.set_chunked_content_provider(
          response.content_type,
          [this, turn, stream = std::move(response.stream)](size_t, httplib::DataSink& sink) {
            // To the library, an empty piece is the end.
            const absl::Status status = stream([&](std::string_view piece) {
              return !stopping_ && (piece.empty() || sink.write(piece.data(), piece.size()));
            });
            if (status.ok()) sink.done();
            return status.ok();
          });
    } else if (response.body.empty()) {
      out.set_content("", response.content_type);
    } else {
      const auto body = std::make_shared<const std::string>(std::move(response.body));
      out.set_content_provider(body->size(), response.content_type,
                               [turn, body](size_t offset, size_t size, httplib::DataSink& sink) {
                                 return sink.write(body->data() + offset,
                                                   std::min<size_t>(size, 1 << 16));
                               });
    }
  }

  Address address_;
  std::optional<Credentials> credentials_;
  Gate gate_;
  std::vector<Route> routes_;
  std::map<std::string, Handler> probes_;
  std::atomic<int> busy_ = 0;
  std::atomic<bool> stopping_ = false;
  int socket_ = -1;
  bool bound_ = false;
  std::unique_ptr<httplib::Server> server_ = std::make_unique<httplib::Server>();
  std::thread listener_;
};

}  // namespace

std::string Request::Parameter(const std::string& name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? "" : found->second;
}

absl::StatusOr<std::unique_ptr<Server>> Server::Bind(const ServerOptions& options) {
  DEME_RETURN_IF_ERROR(CheckExposure(options.address, options.access));
  auto server = std::make_unique<HttplibServer>(options);
  DEME_RETURN_IF_ERROR(server->BindPort());
  return server;
}

}  // namespace deme::http
