deme_library(deme_foraging deme_run)
