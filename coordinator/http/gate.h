#pragma once

#include <optional>
#include <string>
#include <utility>

#include "coordinator/http/server.h"

namespace deme::http {

inline constexpr char kSignInPath[] = "/sign-in";

// The ends of a request's connection, and what it says about its sender, header by header.
struct Visitor {
  Address local;
  Address peer;
  std::string method;
  std::string path;
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string fetch_destination;
  std::string authorization;
  std::string cookie;
  std::string accept;
};

// The access rules of the HTTP port.
class Gate {
 public:
  explicit Gate(ServerOptions options);

  // The answer for a visitor who may not pass.
  std::optional<Response> Refusal(const Visitor& visitor) const;

  // As `HolderOf`. Without credentials, whoever passes counts as holding the client secret.
  std::optional<std::string> Identify(const Visitor& visitor) const;
  void Recognise(PersonFinder find_person) { find_person_ = std::move(find_person); }

  bool asks_for_secret() const { return options_.access.credentials.has_value(); }
  static Response SignInPage(bool after_failure);
  // Takes the page's form.
  Response SignIn(const std::string& form) const;
  Response SignOut() const;

 private:
  bool ExpectsHost(const std::string& host_header) const;
  // Its name and the "=" after that.
  std::string CookieStart() const;
  Response WithCookie(Response response, const std::string& pass, int seconds) const;
  std::optional<std::string> Holder(const std::string& pass) const;

  ServerOptions options_;
  PersonFinder find_person_;
};

Response ErrorResponse(int http_status, const std::string& message);
Response ErrorResponse(const absl::Status& status);

}  // namespace deme::http
