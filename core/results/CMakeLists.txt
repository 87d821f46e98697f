deme_library(deme_results deme_experiment deme_model deme_stats OpenSSL::Crypto)
