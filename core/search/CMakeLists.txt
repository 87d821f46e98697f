deme_library(deme_search deme_math)
