deme_library(deme_model deme_base deme_math deme_proto deme_stats absl::time)
