#include "coordinator/http/gate.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/access/account.h"
#include "core/access/tls.h"

namespace deme::http {
namespace {

constexpr int kSignedInSeconds = 30 * 24 * 3600;

// The form has no action, so that it keeps the address's fragment, which redirects pass on. That is
// the place in the dashboard that the visitor asked for.
constexpr char kSignInPage[] = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Sign in to deme</title>
<style>
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 28rem; margin: 20vh auto; padding: 1rem; }
  input, button { font: inherit; padding: 0.5rem 0.75rem; margin: 0.25rem 0; }
  input { width: 100%; box-sizing: border-box; }
</style>
<h1>Sign in to deme</h1>
<form method="post">
  <label for="secret">The <code>client_secret</code> in your credentials file</label>
  <input id="secret" name="secret" type="password" autocomplete="current-password" required autofocus>
  <p role="alert">FAILURE</p>
  <button>Sign in</button>
</form>
</html>
)";

Response Redirect(const std::string& path) {
  return {.content_type = "text/plain", .status = 303, .headers = {{"Location", path}}};
}

bool FromOtherOrigin(const Visitor& visitor) {
  // Either scheme, since a proxy in front may add TLS.
  if (!visitor.origin.empty() && visitor.origin != "http://" + visitor.host &&
      visitor.origin != "https://" + visitor.host) {
    return true;
  }
  const bool follows_link = visitor.method == "GET" && visitor.fetch_destination == "document";
  return (visitor.fetch_site == "cross-site" || visitor.fetch_site == "same-site") && !follows_link;
}

}  // namespace

Gate::Gate(ServerOptions options) : options_(std::move(options)) {
  options_.allowed_hosts.insert(options_.allowed_hosts.end(),
                                {"localhost", MachineName(), options_.address.host});
}

std::optional<Response> Gate::Refusal(const Visitor& visitor) const {
  if (IsForOneAccount(options_.access)) {
    const absl::Status own = CheckOwnPeer(visitor.local, visitor.peer);
    if (!own.ok()) return ErrorResponse(own);
  }
  if (!ExpectsHost(visitor.host)) {
    return ErrorResponse(403, "unexpected host name; the server's --allow-host NAME allows it");
  }
  if (FromOtherOrigin(visitor)) return ErrorResponse(403, "requests from other sites are refused");
  if (visitor.path == kSignInPath || Identify(visitor)) {
    return std::nullopt;
  }
  if (visitor.method == "GET" && absl::StrContains(visitor.accept, "text/html")) {
    return Redirect(kSignInPath);
  }
  Response refusal = ErrorResponse(401, "sign in, or send the client secret as a bearer token");
  refusal.headers["WWW-Authenticate"] = "Bearer";
  return refusal;
}

Response Gate::SignInPage(bool after_failure) {
  const char* failure =
      after_failure ? "That is not a secret of this cluster, or it has been revoked." : "";
  return {.content_type = "text/html; charset=utf-8",
          .body = absl::StrReplaceAll(kSignInPage, {{"FAILURE", failure}}),
          .status = after_failure ? 403 : 200};
}

Response Gate::SignIn(const std::string& form) const {
  // A secret is hexadecimal, so nothing needs decoding. The rest is pasted along by mistake.
  const std::string secret =
      absl::StrReplaceAll(form, {{"secret=", ""}, {"client_secret%3A", ""}, {"+", ""}});
  if (!Holder(PassOf(secret))) return SignInPage(true);
  return WithCookie(Redirect("/"), PassOf(secret), kSignedInSeconds);
}

Response Gate::SignOut() const { return WithCookie(Redirect(kSignInPath), "", 0); }

// All ports of a host share their cookies, so each cluster's has a name of its own.
std::string Gate::CookieStart() const {
  return absl::StrCat("__Host-deme-",
                      PassOf(options_.access.credentials->certificate).substr(0, 12), "=");
}

Response Gate::WithCookie(Response response, const std::string& pass, int seconds) const {
  response.headers["Set-Cookie"] = absl::StrCat(
      CookieStart(), pass, "; Path=/; Secure; HttpOnly; SameSite=Lax; Max-Age=", seconds);
  return response;
}

// A page can point a name of its own at this machine, but not an IP address.
bool Gate::ExpectsHost(const std::string& host_header) const {
  absl::StatusOr<Address> named = Address::Parse(host_header);
  if (!named.ok()) named = Address::Parse(host_header + ":0");
  if (!named.ok() || host_header.empty()) return false;
  const std::string& host = named->host;
  return IsIpAddress(host) ||
         std::ranges::any_of(
             options_.allowed_hosts,
             [&](const std::string& allowed) { return absl::EqualsIgnoreCase(allowed, host); }) ||
         (asks_for_secret() && CertificateNames(options_.access.credentials->certificate, host));
}

std::optional<std::string> Gate::Holder(const std::string& pass) const {
  return HolderOf(pass, *options_.access.credentials, find_person_);
}

std::optional<std::string> Gate::Identify(const Visitor& visitor) const {
  if (!asks_for_secret()) return "";
  if (absl::string_view secret = visitor.authorization; absl::ConsumePrefix(&secret, "Bearer ")) {
    if (auto holder = Holder(PassOf(std::string(secret)))) return holder;
  }
  for (absl::string_view cookie : absl::StrSplit(visitor.cookie, ';')) {
    cookie = absl::StripAsciiWhitespace(cookie);
    if (!absl::ConsumePrefix(&cookie, CookieStart())) continue;
    if (auto holder = Holder(std::string(cookie))) return holder;
  }
  return std::nullopt;
}

Response ErrorResponse(int http_status, const std::string& message) {
  const nlohmann::json body = {{"error", message}};
  return {.body = body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
          .status = http_status};
}

Response ErrorResponse(const absl::Status& status) {
  using Code = absl::StatusCode;
  static const std::map<Code, int> kHttpStatus = {
      {Code::kInvalidArgument, 400},    {Code::kOutOfRange, 400},
      {Code::kUnauthenticated, 401},    {Code::kPermissionDenied, 403},
      {Code::kNotFound, 404},           {Code::kAlreadyExists, 409},
      {Code::kFailedPrecondition, 409}, {Code::kAborted, 409},
      {Code::kResourceExhausted, 429},  {Code::kUnavailable, 503},
      {Code::kDeadlineExceeded, 504}};
  const auto found = kHttpStatus.find(status.code());
  return ErrorResponse(found == kHttpStatus.end() ? 500 : found->second, MessageOf(status));
}

}  // namespace deme::http
