#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/access/address.h"
#include "core/access/people.h"
#include "core/base/status.h"

namespace deme::http {

inline constexpr size_t kMaxBodyBytes = size_t{8} << 20;

struct Request {
  // The query's parameters, and those named in the route's pattern. Decoded, and not to be trusted.
  std::map<std::string, std::string> parameters;
  std::string body;
  // Empty unless it came with personal credentials.
  std::string person;

  // Empty if absent.
  std::string Parameter(const std::string& name) const;
};

struct Response {
  // False once the browser has gone, or the server stops.
  using Writer = std::function<bool(std::string_view)>;

  std::string content_type = "application/json";
  std::string body;
  int status = 200;
  // These replace the defaults of the same name, such as Cache-Control (no-store) and
  // Content-Security-Policy (own origin only; inline styles; data: and blob: images).
  std::map<std::string, std::string> headers;
  // If set, makes the body piece by piece after the handler has returned. An error cuts it off.
  std::function<absl::Status(const Writer&)> stream;
};

// An error becomes {"error": MESSAGE} with the HTTP status that fits its code.
using Handler = std::function<absl::StatusOr<Response>(const Request&)>;

struct ServerOptions {
  Address address;
  // A coordinator's credentials, if any.
  Access access;
  // Host names to answer to, besides localhost, IP addresses, this machine's name and the
  // certificate's names.
  std::vector<std::string> allowed_hosts;
};

// Owns access for all routes: a handler sees only requests that have an expected Host, come from
// no other origin, and carry a client's secret or, without credentials, are of this account.
// Handlers run concurrently.
class Server {
 public:
  // Binds the port. One that is taken gives ALREADY_EXISTS.
  static absl::StatusOr<std::unique_ptr<Server>> Bind(const ServerOptions& options);
  // Stops, and waits for running handlers.
  virtual ~Server() = default;

  // Routes are added before `Start`, and the first that matches wins. In a pattern, "{name}" takes
  // one segment of the path, and a final "{name...}" all the rest.
  virtual void Get(const std::string& pattern, Handler handler) = 0;
  virtual void Post(const std::string& pattern, Handler handler) = 0;
  // A GET that anybody may ask, and that is answered however busy the other routes are.
  virtual void Probe(const std::string& path, Handler handler) = 0;

  // Lets people with secrets of their own in too. It comes before `Start`.
  virtual void Recognise(PersonFinder find_person) = 0;

  // Serves on threads of its own.
  virtual void Start() = 0;

  // Whether visitors sign in, and can sign out with a POST to /sign-out.
  virtual bool asks_for_secret() const = 0;
  // With the real port, such as "http://127.0.0.1:7421".
  virtual std::string url() const = 0;
};

}  // namespace deme::http
