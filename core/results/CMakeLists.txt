deme_library(deme_results deme_experiment deme_measures deme_models deme_run deme_stats
             OpenSSL::Crypto)
