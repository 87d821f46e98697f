#include "core/results/digest.h"

#include <openssl/evp.h>

#include <array>

#include "core/math/course_hash.h"

namespace deme::results {

Digest::Digest()
    : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free),
      ok_(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1) {
  AddText("deme-digest-1\n");
}

void Digest::Add(int64_t condition, int64_t replicate, std::string_view hash) {
  AddText(absl::StrCat(condition, ",", replicate, ",", Hex(hash), "\n"));
}

absl::StatusOr<std::string> Digest::Finish() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  unsigned size = 0;
  if (!ok_ || EVP_DigestFinal_ex(context_.get(), bytes.data(), &size) != 1) {
    return absl::InternalError("OpenSSL could not compute SHA-256");
  }
  return Hex(std::string(bytes.begin(), bytes.begin() + size));
}

void Digest::AddText(const std::string& text) {
  ok_ = ok_ && EVP_DigestUpdate(context_.get(), text.data(), text.size()) == 1;
}

}  // namespace deme::results
