#include "core/access/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/time/time.h"
#include "core/access/socket.h"

namespace deme {
namespace {

template <typename T, auto kFree>
struct Freer {
  void operator()(T* pointer) const { kFree(pointer); }
};
template <typename T, auto kFree>
using Owned = std::unique_ptr<T, Freer<T, kFree>>;

using Bio = Owned<BIO, BIO_free>;
using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

constexpr int kSecondsPerDay = 86400;
// Apple's systems refuse a server's certificate that lasts over 825 days, whoever signed it. Those
// of the series overlap by two months and take over in the middle, so clocks may differ by a month.
constexpr int kBrowserCertificateDays = 790;
constexpr int kOverlapDays = 60;
constexpr int kLongestWarningDays = 90;

Bio Reading(const std::string& text) {
  return Bio(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

Certificate ParseCertificate(const std::string& pem) {
  return Certificate(PEM_read_bio_X509(Reading(pem).get(), nullptr, nullptr, nullptr));
}

std::vector<Certificate> ParseCertificates(const std::string& pem) {
  std::vector<Certificate> certificates;
  const Bio text = Reading(pem);
  while (X509* next = PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr)) {
    certificates.emplace_back(next);
  }
  // The end of the text counts as an error, which would fail a handshake on this thread.
  ERR_clear_error();
  return certificates;
}

std::time_t TimeOf(const ASN1_TIME* time) {
  std::tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  return timegm(&parts);
}

Key ParseKey(const std::string& pem) {
  return Key(PEM_read_bio_PrivateKey(Reading(pem).get(), nullptr, nullptr, nullptr));
}

template <typename Write>
std::string Pem(Write write) {
  const Bio bio(BIO_new(BIO_s_mem()));
  write(bio.get());
  std::string text(BIO_ctrl_pending(bio.get()), '\0');
  BIO_read(bio.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

std::string PemOf(const Certificate& certificate) {
  return Pem([&](BIO* out) { PEM_write_bio_X509(out, certificate.get()); });
}

struct Subject {
  std::string name;
  EVP_PKEY* key;
  std::vector<std::pair<int, std::string>> extensions;
};

// Days count from now. Without an `issuer`, the certificate is its own. Null on failure.
Certificate Issue(const Subject& subject, X509* issuer, EVP_PKEY* issuer_key, int first_day,
                  int last_day) {
  Certificate certificate(X509_new());
  X509* made = certificate.get();
  if (issuer == nullptr) issuer = made;
  X509_set_version(made, X509_VERSION_3);
  ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), std::stoull(RandomToken(7), nullptr, 16));
  // A day early, for machines whose clocks are behind.
  X509_time_adj_ex(X509_getm_notBefore(made), first_day - 1, 0, nullptr);
  X509_time_adj_ex(X509_getm_notAfter(made), last_day, 0, nullptr);
  const Owned<X509_NAME, X509_NAME_free> name(X509_NAME_new());
  X509_NAME_add_entry_by_txt(name.get(), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(subject.name.c_str()), -1, -1,
                             0);
  X509_set_subject_name(made, name.get());
  X509_set_issuer_name(made, X509_get_subject_name(issuer));
  X509_set_pubkey(made, subject.key);

  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, made, nullptr, nullptr, 0);
  for (const auto& [id, value] : subject.extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    if (!extension || X509_add_ext(made, extension.get(), -1) != 1) return nullptr;
  }
  if (X509_sign(made, issuer_key, EVP_sha256()) == 0) return nullptr;
  return certificate;
}

}  // namespace

absl::StatusOr<Credentials> MakeCredentials(const std::vector<std::string>& names, int valid_days) {
  std::string alternatives =
      absl::StrCat("DNS:", kCoordinatorTlsName, ",DNS:localhost,IP:127.0.0.1,IP:::1");
  for (const std::string& name : names) {
    if (!IsIpAddress(name) && !IsHostName(name)) {
      return absl::InvalidArgumentError(
          absl::StrCat("\"", name, "\" is neither a host name nor an IP address"));
    }
    absl::StrAppend(&alternatives, IsIpAddress(name) ? ",IP:" : ",DNS:", name);
  }

  const absl::Status failed = absl::InternalError("OpenSSL could not make a certificate");
  const Key authority_key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  if (!authority_key || !key) return failed;
  const Certificate authority = Issue({"deme cluster " + RandomToken(4),
                                       authority_key.get(),
                                       {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                                        {NID_key_usage, "critical,keyCertSign"},
                                        {NID_subject_key_identifier, "hash"}}},
                                      nullptr, authority_key.get(), 0, valid_days);
  if (!authority) return failed;
  const Subject server = {kCoordinatorTlsName,
                          key.get(),
                          {{NID_basic_constraints, "critical,CA:FALSE"},
                           {NID_key_usage, "critical,digitalSignature"},
                           {NID_ext_key_usage, "serverAuth"},
                           {NID_authority_key_identifier, "keyid"},
                           {NID_subject_alt_name, alternatives}}};
  const Certificate certificate =
      Issue(server, authority.get(), authority_key.get(), 0, valid_days);
  if (!certificate) return failed;
  std::string series;
  for (int last = kOverlapDays; valid_days > kBrowserCertificateDays && last < valid_days;) {
    const int first = last - kOverlapDays;
    last = std::min(first + kBrowserCertificateDays, valid_days);
    const Certificate next = Issue(server, authority.get(), authority_key.get(), first, last);
    if (!next) return failed;
    series += PemOf(next);
  }

  return Credentials{.role = Role::kCoordinator,
                     .authority = PemOf(authority),
                     .certificate = PemOf(certificate),
                     .private_key = Pem([&](BIO* out) {
                       PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr,
                                                nullptr);
                     }),
                     .browser_certificates = series,
                     .worker_secret = RandomToken(kSecretBytes),
                     .client_secret = RandomToken(kSecretBytes)};
}

absl::Status CheckCertificates(const Credentials& credentials) {
  const absl::Status damaged =
      absl::InvalidArgumentError("a certificate or key is missing or damaged; copy the file again");
  const Certificate authority = ParseCertificate(credentials.authority);
  if (!authority) return damaged;
  if (ASN1_TIME_cmp_time_t(X509_get0_notAfter(authority.get()), time(nullptr)) < 0) {
    return absl::InvalidArgumentError("expired; make new ones with `deme credentials`");
  }
  if (credentials.role != Role::kCoordinator) return absl::OkStatus();

  const Certificate certificate = ParseCertificate(credentials.certificate);
  const Key key = ParseKey(credentials.private_key);
  if (!certificate || !key || X509_check_private_key(certificate.get(), key.get()) != 1 ||
      X509_verify(certificate.get(), X509_get0_pubkey(authority.get())) != 1) {
    return damaged;
  }
  const std::vector<Certificate> series = ParseCertificates(credentials.browser_certificates);
  const bool is_whole = series.empty()
                            ? credentials.browser_certificates.empty()
                            : TimeOf(X509_get0_notAfter(series.back().get())) + kSecondsPerDay >
                                  TimeOf(X509_get0_notAfter(certificate.get()));
  return is_whole ? absl::OkStatus() : damaged;
}

std::string ExpiryWarning(const Credentials& credentials, std::time_t now) {
  const Certificate authority = ParseCertificate(credentials.authority);
  if (!authority) return "";
  const std::time_t end = TimeOf(X509_get0_notAfter(authority.get()));
  const std::time_t life = end - TimeOf(X509_get0_notBefore(authority.get()));
  if (end - now > std::min<std::time_t>(life / 10, kLongestWarningDays * kSecondsPerDay)) return "";
  return absl::StrCat(
      "this cluster's credentials end on ",
      absl::FormatTime("%Y-%m-%d at %H:%M UTC", absl::FromTimeT(end), absl::UTCTimeZone()),
      "; make new ones with `deme credentials`, and hand them out");
}

std::string BrowserCertificate(const Credentials& coordinator, std::time_t now) {
  const std::vector<Certificate> series = ParseCertificates(coordinator.browser_certificates);
  if (series.empty()) return coordinator.certificate;
  return PemOf(*std::find_if(series.begin(), series.end() - 1, [now](const Certificate& one) {
    return TimeOf(X509_get0_notAfter(one.get())) - now > kOverlapDays / 2 * kSecondsPerDay;
  }));
}

bool CertificateNames(const std::string& certificate, const std::string& name) {
  const Certificate parsed = ParseCertificate(certificate);
  // OpenSSL reads a leading dot as "any subdomain".
  return parsed && !name.starts_with('.') &&
         X509_check_host(parsed.get(), name.c_str(), name.size(), 0, nullptr) == 1;
}

bool UseCertificate(const Credentials& coordinator, SSL_CTX& context) {
  // Chosen for each connection, since a coordinator may run for years.
  const auto choose = [](SSL* session, void* credentials) {
    const std::string pem =
        BrowserCertificate(*static_cast<Credentials*>(credentials), time(nullptr));
    return SSL_use_certificate(session, ParseCertificate(pem).get());
  };
  SSL_CTX_set_cert_cb(&context, choose, const_cast<Credentials*>(&coordinator));
  return SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION) == 1 &&
         SSL_CTX_use_certificate(&context, ParseCertificate(coordinator.certificate).get()) == 1 &&
         SSL_CTX_use_PrivateKey(&context, ParseKey(coordinator.private_key).get()) == 1;
}

absl::Status DiagnoseHandshake(const Address& address, const Access& access) {
  const absl::StatusOr<int> descriptor = ConnectSocket(address, std::chrono::milliseconds(500));
  if (!descriptor.ok()) return absl::OkStatus();
  const Owned<SSL_CTX, SSL_CTX_free> context(SSL_CTX_new(TLS_client_method()));
  if (access.credentials) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context.get()),
                        ParseCertificate(access.credentials->authority).get());
  }
  const Owned<SSL, SSL_free> session(SSL_new(context.get()));
  BIO* transport = BIO_new_socket(*descriptor, BIO_CLOSE);
  SSL_set_bio(session.get(), transport, transport);
  ERR_clear_error();
  const bool speaks_tls = SSL_connect(session.get()) == 1;
  const bool speaks_plain = ERR_GET_REASON(ERR_get_error()) == SSL_R_WRONG_VERSION_NUMBER;

  std::string cause;
  if (speaks_tls && !access.credentials) {
    cause = "is secured; give --credentials FILE or set DEME_CREDENTIALS";
  } else if (speaks_plain && access.credentials) {
    cause = "runs without credentials, so it cannot prove that it belongs to this cluster";
  } else if (const auto verdict = SSL_get_verify_result(session.get());
             speaks_tls && verdict != X509_V_OK) {
    cause = absl::StrCat("is not of the cluster that these credentials are for (",
                         X509_verify_cert_error_string(verdict), ")");
  }
  if (cause.empty()) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("the coordinator at ", address.Text(), " ", cause));
}

}  // namespace deme
