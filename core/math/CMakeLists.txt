deme_library(deme_math PkgConfig::xxhash)
