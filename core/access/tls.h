#pragma once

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

// Whether a PEM certificate is good for this host name.
bool CertificateNames(const std::string& certificate, const std::string& name);

// Makes a TLS server present the coordinator's certificate.
bool UseCertificate(const Credentials& coordinator, ssl_ctx_st& context);

// After a failed connection: PERMISSION_DENIED, with the cause, if something answers at `address`
// that `access` can never talk to. OK if trying again may help.
absl::Status DiagnoseHandshake(const Address& address, const Access& access);

}  // namespace deme
