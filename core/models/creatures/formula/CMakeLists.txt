deme_library(deme_formula deme_math)
