deme_library(deme_voxel deme_math hwy::hwy)
