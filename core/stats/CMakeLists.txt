deme_library(deme_stats deme_math absl::btree)
target_include_directories(deme_stats SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
