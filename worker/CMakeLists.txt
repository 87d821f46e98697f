deme_library(deme_worker deme_base)
