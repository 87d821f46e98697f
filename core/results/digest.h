#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/status.h"

struct evp_md_ctx_st;

namespace deme::results {

// The SHA-256 of the line "deme-digest-1" and then a line "CONDITION,REPLICATE,HASH" per run, as in
// runs.csv. Being text, it can be checked with `sha256sum`.
class Digest {
 public:
  Digest();

  // In order of condition and replicate. `hash` is the run's 16 bytes.
  void Add(int64_t condition, int64_t replicate, std::string_view hash);
  // In hexadecimal. Call it once.
  absl::StatusOr<std::string> Finish();

 private:
  void AddText(const std::string& text);

  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  bool ok_;
};

}  // namespace deme::results
