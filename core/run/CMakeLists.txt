deme_library(deme_run deme_base deme_math deme_proto absl::time)
