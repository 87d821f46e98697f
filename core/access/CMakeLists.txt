deme_library(deme_access deme_base absl::time OpenSSL::SSL OpenSSL::Crypto)
