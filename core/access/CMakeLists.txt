deme_library(deme_access deme_base OpenSSL::SSL OpenSSL::Crypto)
