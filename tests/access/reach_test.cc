// Who can reach the HTTP port: both address families, and browsers throughout a cluster's life.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <httplib.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <ctime>
#include <memory>
#include <string>

#include "coordinator/http/server.h"
#include "core/access/tls.h"

namespace deme {
namespace {

constexpr std::time_t kDay = 86400;
// https://support.apple.com/en-us/103769
constexpr int kAppleDays = 825;

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

Certificate Parse(const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pem.c_str(), -1), BIO_free);
  return {PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free};
}

int DaysOf(X509* certificate) {
  int days = 0;
  int seconds = 0;
  ASN1_TIME_diff(&days, &seconds, X509_get0_notBefore(certificate),
                 X509_get0_notAfter(certificate));
  return days + 1;
}

bool IsTrusted(X509* certificate, X509* authority, std::time_t time) {
  X509_STORE* store = X509_STORE_new();
  X509_STORE_add_cert(store, authority);
  X509_STORE_CTX* check = X509_STORE_CTX_new();
  X509_STORE_CTX_init(check, store, certificate, nullptr);
  X509_STORE_CTX_set_purpose(check, X509_PURPOSE_SSL_SERVER);
  X509_STORE_CTX_set_time(check, 0, time);
  X509_VERIFY_PARAM_set1_host(X509_STORE_CTX_get0_param(check), "lab.example.org", 0);
  const bool trusted = X509_verify_cert(check) == 1;
  X509_STORE_CTX_free(check);
  X509_STORE_free(store);
  return trusted;
}

class Reach : public testing::Test {
 protected:
  // Gives the port.
  int Start(const std::string& address, const Access& access) {
    server_ = http::Server::Bind({*Address::Parse(address), access}).value();
    server_->Probe("/healthz", [](const http::Request&) { return http::Response{.body = "ok"}; });
    server_->Start();
    return std::stoi(server_->url().substr(server_->url().rfind(':') + 1));
  }

  static bool Answers(const std::string& host, int port) {
    return static_cast<bool>(httplib::Client(host, port).Get("/healthz"));
  }

  std::unique_ptr<http::Server> server_;
};

TEST_F(Reach, APortAloneTakesBothFamiliesAndAnAddressOnlyItsOwn) {
  if (!http::Server::Bind({*Address::Parse("[::1]:0")}).ok()) GTEST_SKIP() << "no IPv6 here";
  int port = Start(":0", {.insecure = true});
  EXPECT_TRUE(Answers("127.0.0.1", port));
  EXPECT_TRUE(Answers("::1", port));
  port = Start("0.0.0.0:0", {.insecure = true});
  EXPECT_TRUE(Answers("127.0.0.1", port));
  EXPECT_FALSE(Answers("::1", port));
}

TEST_F(Reach, TheServerShowsAShortCertificate) {
  const int port = Start("127.0.0.1:0", {MakeCredentials({}, 3650).value()});
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  const std::unique_ptr<BIO, decltype(&BIO_free_all)> link(BIO_new_ssl_connect(context.get()),
                                                           BIO_free_all);
  BIO_set_conn_hostname(link.get(), absl::StrCat("127.0.0.1:", port).c_str());
  ASSERT_EQ(BIO_do_handshake(link.get()), 1);
  SSL* session = nullptr;
  BIO_get_ssl(link.get(), &session);
  EXPECT_LE(DaysOf(SSL_get0_peer_certificate(session)), kAppleDays);
}

TEST(BrowserCertificate, IsShortAndTrustedOnEveryDay) {
  for (const int days : {1, 790, 791, 1461, 3650}) {
    const std::time_t start = std::time(nullptr);
    const Credentials made = MakeCredentials({"lab.example.org"}, days).value();
    EXPECT_TRUE(CheckCertificates(made).ok());
    const Certificate authority = Parse(made.authority);
    for (int day = days - 1; day >= 0; day -= 11) {
      const Certificate shown = Parse(BrowserCertificate(made, start + day * kDay));
      EXPECT_LE(DaysOf(shown.get()), kAppleDays);
      for (const int skew : {-25, 0, 25}) {
        const int believed = std::clamp(day + skew, 0, days - 1);
        EXPECT_TRUE(IsTrusted(shown.get(), authority.get(), start + believed * kDay)) << day;
      }
    }
  }
}

TEST(BrowserCertificate, MayBeAbsentButNotCutShort) {
  Credentials made = MakeCredentials({}, 3650).value();
  made.browser_certificates.resize(made.browser_certificates.size() / 2);
  EXPECT_FALSE(CheckCertificates(made).ok());
  made.browser_certificates.clear();
  EXPECT_TRUE(CheckCertificates(made).ok());
  EXPECT_EQ(BrowserCertificate(made, std::time(nullptr)), made.certificate);
}

TEST(ExpiryWarning, ComesInTheLastTenthAndAtMost90DaysAhead) {
  const std::time_t now = std::time(nullptr);
  for (const auto& [days, notice] : {std::pair(3650, 90), std::pair(100, 10)}) {
    const Credentials worker = ShareFor(Role::kWorker, MakeCredentials({}, days).value());
    EXPECT_EQ(ExpiryWarning(worker, now + (days - notice - 1) * kDay), "");
    EXPECT_THAT(ExpiryWarning(worker, now + (days - notice + 1) * kDay),
                testing::HasSubstr("deme credentials"));
  }
}

}  // namespace
}  // namespace deme
