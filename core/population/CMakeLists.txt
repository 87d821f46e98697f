deme_library(deme_population deme_model deme_search absl::flat_hash_map absl::inlined_vector)
