deme_library(deme_math PkgConfig::xxhash)
target_include_directories(deme_math SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
