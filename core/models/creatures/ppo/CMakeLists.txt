deme_library(deme_ppo deme_gym deme_math hwy::hwy)
