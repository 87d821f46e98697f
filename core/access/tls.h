#pragma once

#include <ctime>
#include <string>
#include <vector>

#include "core/access/credentials.h"

struct ssl_ctx_st;

namespace deme {

// A new cluster's coordinator credentials. Browsers may reach it by `names` (or IP addresses). The
// authority's key is thrown away, so it can never vouch for anything else.
absl::StatusOr<Credentials> MakeCredentials(const std::vector<std::string>& names, int valid_days);

// Whether the certificates and key are whole, belong together and have not expired.
absl::Status CheckCertificates(const Credentials& credentials);

// Empty, unless the credentials are in the last tenth of their life, and in its last 90 days.
std::string ExpiryWarning(const Credentials& credentials, std::time_t now);

// The PEM certificate to show a browser at that time.
std::string BrowserCertificate(const Credentials& coordinator, std::time_t now);

// Whether a PEM certificate is good for this host name.
bool CertificateNames(const std::string& certificate, const std::string& name);

// Makes a TLS server present the `BrowserCertificate` of the moment. `coordinator` must outlive it.
bool UseCertificate(const Credentials& coordinator, ssl_ctx_st& context);

// After a failed connection: PERMISSION_DENIED, with the cause, if something answers at `address`
// that `access` can never talk to. OK if trying again may help.
absl::Status DiagnoseHandshake(const Address& address, const Access& access);

}  // namespace deme
