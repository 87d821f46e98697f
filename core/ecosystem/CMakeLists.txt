deme_library(deme_ecosystem deme_math hwy::hwy)
