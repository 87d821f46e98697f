// Addresses, credential files, and the rules of the HTTP port.
#include <gtest/gtest.h>
#include <httplib.h>

#include <atomic>
#include <fstream>
#include <future>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "coordinator/http/server.h"
#include "core/access/tls.h"

namespace deme {
namespace {

TEST(Address, ReadsWhatPeopleType) {
  for (const char* text : {"lab-3.example.org:7420", "10.0.0.5:0", "[::1]:80"}) {
    EXPECT_EQ(Address::Parse(text)->Text(), text);
  }
  EXPECT_EQ(Address::Parse(" :7420\r")->Text(), "0.0.0.0:7420");
  for (const char* text : {"", "7420", "lab", "lab:", "lab:65536", "lab:-1", "::1:80", "[lab]:80",
                           "http://lab:80", "unix:/socket:1", "a'b:1"}) {
    EXPECT_FALSE(Address::Parse(text).ok()) << text;
  }
}

TEST(Address, OnlyLoopbackIsOpenWithoutCredentials) {
  for (const char* host : {"127.0.0.1", "127.9.9.9", "LocalHost", "::1"}) {
    EXPECT_TRUE(CheckExposure({host, 1}, {}).ok()) << host;
  }
  for (const char* host : {"0.0.0.0", "::", "10.0.0.5", "127.0.0.1.example.org", "localhost.org"}) {
    EXPECT_FALSE(CheckExposure({host, 1}, {}).ok()) << host;
    EXPECT_TRUE(CheckExposure({host, 1}, {.insecure = true}).ok());
    EXPECT_TRUE(CheckExposure({host, 1}, {Credentials()}).ok());
  }
}

absl::StatusOr<Credentials> ReadBack(const std::string& text, Role role) {
  const std::filesystem::path file = testing::TempDir() + "deme-" + RandomToken(8);
  std::ofstream(file, std::ios::binary) << text;
  absl::StatusOr<Credentials> credentials = ReadCredentials(file, role);
  std::filesystem::remove(file);
  return credentials;
}

TEST(Credentials, SurviveEditorsAndDamageIsNamedWithoutQuotingThem) {
  const Credentials made = MakeCredentials({}, 1).value();
  const std::string text = CredentialsText(made);
  const std::string edited = "\xef\xbb\xbf" + absl::StrReplaceAll(text, {{"\n", " \r\n  "}});
  EXPECT_EQ(CredentialsText(ReadBack(edited, Role::kCoordinator).value()), text);

  Credentials mixed = made;
  mixed.private_key = MakeCredentials({}, 1)->private_key;
  for (const std::string& damaged :
       {std::string(), text.substr(0, text.size() - 60), CredentialsText(mixed),
        absl::StrReplaceAll(text, {{made.client_secret, ""}}),
        absl::StrReplaceAll(text, {{"credentials: 1", "credentials: 2"}}),
        CredentialsText(MakeCredentials({}, -1).value())}) {
    const absl::Status status = ReadBack(damaged, Role::kCoordinator).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    EXPECT_FALSE(absl::StrContains(status.message(), made.worker_secret));
  }
  EXPECT_FALSE(absl::StrContains(
      ReadCredentials(made.client_secret, Role::kClient).status().message(), made.client_secret));
  EXPECT_FALSE(MakeCredentials({"a,DNS:b"}, 1).ok());
  EXPECT_FALSE(SameSecret("", ""));
}

class Http : public testing::Test {
 protected:
  void Start(const Access& access = {}) {
    server_ = http::Server::Bind({{}, access, {"proxy.example"}}).value();
    server_->Probe("/healthz", [](const http::Request&) { return http::Response{.body = "ok"}; });
    server_->Get("/jobs/{id}/files/{name...}", [](const http::Request& request) {
      return http::Response{.body = request.Parameter("id") + "|" + request.Parameter("name") +
                                    "|" + request.Parameter("from")};
    });
    server_->Get("/", [](const http::Request&) { return http::Response{.body = "page"}; });
    server_->Get("/gone", [](const http::Request&) { return absl::NotFoundError("no \"job\""); });
    server_->Post("/size", [this](const http::Request& request) {
      ++posts_;
      return http::Response{.body = std::to_string(request.body.size())};
    });
    server_->Get("/slow", [this](const http::Request&) {
      return http::Response{.stream = [this](const http::Response::Writer& write) {
        ++streams_;
        released_.wait();
        write("a") && write("") && write("b");
        return absl::OkStatus();
      }};
    });
    server_->Start();
  }

  httplib::Client Browser() const {
    httplib::Client browser(server_->url());
    browser.enable_server_certificate_verification(false);
    browser.set_read_timeout(60);
    return browser;
  }

  int StatusOf(const std::string& path, const httplib::Headers& headers = {}) const {
    return Browser().Get(path, headers)->status;
  }

  std::atomic<int> posts_ = 0;
  std::atomic<int> streams_ = 0;
  std::promise<void> release_;
  std::shared_future<void> released_ = release_.get_future();
  std::unique_ptr<http::Server> server_;
};

TEST_F(Http, RoutesAndReportsErrors) {
  Start();
  const httplib::Result file =
      Browser().Get("/jobs/7/files/a/b.csv?from=3&id=8", {{"Range", "bytes=900-"}});
  EXPECT_EQ(file->body, "7|a/b.csv|3");
  EXPECT_EQ(file->get_header_value("X-Content-Type-Options"), "nosniff");
  EXPECT_TRUE(absl::StrContains(file->get_header_value("Content-Security-Policy"), "'self'"));
  const httplib::Result gone = Browser().Get("/gone");
  EXPECT_EQ(gone->status, 404);
  EXPECT_EQ(gone->body, R"({"error":"no \"job\""})");
  EXPECT_EQ(StatusOf("/jobs/7"), 404);
  EXPECT_EQ(StatusOf("/size"), 404);
  EXPECT_EQ(StatusOf("/" + std::string(4000, 'a')), 414);
}

TEST_F(Http, RefusesOtherHostsAndOrigins) {
  Start();
  for (const char* host : {"localhost:1", "[::1]:7421", "10.0.0.5", "Proxy.Example"}) {
    EXPECT_EQ(StatusOf("/", {{"Host", host}}), 200) << host;
  }
  for (const char* host : {"rebound.example", "localhost.example:1", "127.0.0.1.example"}) {
    EXPECT_EQ(StatusOf("/", {{"Host", host}}), 403) << host;
    EXPECT_EQ(StatusOf("/healthz", {{"Host", host}}), 200);
  }
  for (const char* origin : {"http://other.example", "null", "http://127.0.0.1:1"}) {
    EXPECT_EQ(Browser().Post("/size", {{"Origin", origin}}, "", "text/plain")->status, 403);
  }
  EXPECT_EQ(posts_, 0);
  EXPECT_EQ(Browser().Post("/size", {{"Origin", server_->url()}}, "abc", "text/plain")->body, "3");
  EXPECT_EQ(StatusOf("/", {{"Sec-Fetch-Site", "same-site"}, {"Sec-Fetch-Dest", "script"}}), 403);
  EXPECT_EQ(StatusOf("/", {{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Dest", "document"}}), 200);
}

TEST_F(Http, LimitsBodiesAfterUnpackingThem) {
  Start();
  httplib::Client browser = Browser();
  browser.set_compress(true);
  const std::string full(http::kMaxBodyBytes, ' ');
  EXPECT_EQ(browser.Post("/size", full, "text/plain")->body, std::to_string(full.size()));
  const httplib::Result over = browser.Post("/size", full + " ", "text/plain");
  // The server may hang up before the client has finished sending.
  if (over) EXPECT_EQ(over->status, 413);
  EXPECT_EQ(posts_, 1);
}

TEST_F(Http, SlowRequestsLeaveRoomForProbes) {
  Start();
  std::vector<std::future<std::string>> slow;
  for (int i = 0; i < 32; ++i) {
    slow.push_back(std::async(std::launch::async, [this] { return Browser().Get("/slow")->body; }));
  }
  while (streams_ < 32) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_EQ(StatusOf("/"), 503);
  EXPECT_EQ(StatusOf("/healthz"), 200);
  release_.set_value();
  for (std::future<std::string>& body : slow) EXPECT_EQ(body.get(), "ab");
}

TEST_F(Http, WithCredentialsOnlyTheClientSecretSignsIn) {
  const Credentials keys = MakeCredentials({"lab.example"}, 1).value();
  Start({keys});
  EXPECT_TRUE(server_->url().starts_with("https://"));
  EXPECT_EQ(StatusOf("/healthz"), 200);
  EXPECT_EQ(StatusOf("/"), 401);
  EXPECT_EQ(Browser().Get("/", {{"Accept", "text/html"}})->get_header_value("Location"),
            "/sign-in");
  EXPECT_EQ(StatusOf("/sign-in", {{"Host", "lab.example"}}), 200);
  EXPECT_EQ(StatusOf("/", {{"Authorization", "Bearer " + keys.worker_secret}}), 401);
  EXPECT_EQ(StatusOf("/", {{"Authorization", "Bearer " + keys.client_secret}}), 200);

  const auto sign_in = [this](const std::string& secret) {
    return Browser()
        .Post("/sign-in", httplib::Params{{"secret", secret}})
        ->get_header_value("Set-Cookie");
  };
  EXPECT_EQ(sign_in(keys.worker_secret), "");
  const std::string cookie = sign_in(keys.client_secret);
  EXPECT_FALSE(absl::StrContains(cookie, keys.client_secret));
  Start({keys});
  EXPECT_EQ(StatusOf("/", {{"Cookie", "a=b; " + cookie.substr(0, cookie.find(';'))}}), 200);
  EXPECT_EQ(StatusOf("/", {{"Cookie", "__Host-deme="}}), 401);
}

}  // namespace
}  // namespace deme
