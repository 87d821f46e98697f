deme_library(deme_results deme_experiment deme_creature_results deme_ecosystem_results deme_stats
             OpenSSL::Crypto)
